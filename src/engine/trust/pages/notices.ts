/** The words by which a page says that it is not the catalog. The surer the words, the longer the page may be. */
export interface Notice {
  code: string;
  state: 'unavailable' | 'empty';
  /** Reads on from the page's address. */
  what: string;
  /** A whole part of the page's title. */
  title?: RegExp;
  /** Sentences that say so plainly. */
  plain: RegExp;
  /** Words that say so only when the page has little else. */
  hint?: RegExp;
}

const anyOf = (...phrases: string[]): RegExp => new RegExp(phrases.join('|'), 'i');
const wholly = (...phrases: string[]): RegExp => new RegExp(`^(?:${phrases.join('|')})[.!…?]*$`, 'i');

const THINGS = '(?:results?|products?|items?|matches|records?|listings?|entries|documents?|jobs?|offers?|books?|data)';

/** In order of precedence: a robot check often asks for JavaScript too. */
export const NOTICES: Notice[] = [
  {
    code: 'robot-check',
    state: 'unavailable',
    what: 'is a robot check',
    title: wholly(
      'just a moment|one moment,? please|attention required|access denied|access to this page has been denied',
      '(?:robot|bot|security|browser) (?:check|verification)|human verification|(?:are you a )?(?:robot|human)(?: or human)?',
      'captcha|pardon our interruption|request (?:rejected|blocked)|ddos-guard|too many requests|(?:403 )?forbidden',
      'einen moment|un instant|un momento|ой',
    ),
    plain: anyOf(
      "(?:verify|verifying|confirm|prove|make sure|making sure)(?: that)? you(?:'re| are) (?:a human|human|not a (?:ro)?bot|a real)",
      'checking (?:your browser|if the site connection is secure)|complete the security check to',
      '(?:unusual|automated|suspicious) (?:traffic|activity|requests|queries) (?:from|coming from|on) your',
      'something about your browser made us think|press (?:&|and) hold to confirm|request unsuccessful\\. incapsula',
      'you have been blocked|your (?:ip(?: address)?|request|access) (?:has been|was|is) (?:temporarily )?(?:blocked|banned|denied|limited)',
      "you don't have permission to access|the requested url was rejected|automated access to",
      'dass sie (?:ein mensch|kein roboter) sind|que vous (?:êtes un humain|n.êtes pas un robot)|que (?:eres|es) (?:un )?humano',
      'подтвердите, что (?:вы не робот|запросы отправляли вы)',
    ),
    hint: anyOf(
      'not a (?:ro)?bot|are you (?:a )?(?:human|robot)|(?:enter|type) the (?:characters|letters|text|code) (?:you see|shown|in the|below)',
      '(?:solve|complete) (?:the|this) (?:captcha|challenge|puzzle)|click the button below to continue',
      'access (?:is )?denied|too many requests|rate limit|ddos protection|bot detect|security check|human verification',
      'kein roboter|pas un robot|no (?:soy|eres) un robot|не робот|ロボットではありません|人机验证|安全验证',
    ),
  },
  {
    code: 'login-wall',
    state: 'unavailable',
    what: 'asks for a login',
    title: wholly(
      '(?:please |customer |member |account )?(?:log|sign)[ -]?(?:in|on)(?: required| to .{1,40})?',
      '(?:401 )?unauthorized|authori[sz]ation required|anmeld(?:en|ung)|connexion|iniciar sesión|вход',
    ),
    plain: anyOf(
      '(?:must|need to|have to) (?:be (?:logged|signed)|log|sign) ?in to (?:continue|(?:view|see|access) (?:this|the|our) (?:page|content|catalog|site))',
      'session has (?:expired|timed out)',
    ),
    hint: anyOf(
      '(?:log|sign) ?in to (?:continue|view|see|access)|(?:login|authentication) (?:is )?required|members only',
    ),
  },
  {
    code: 'error-page',
    state: 'unavailable',
    what: 'is an error page',
    title: wholly(
      '(?:(?:http )?error:? )?[45]\\d\\d(?::? (?:error|(?:page |file )?not found|bad \\w+|gateway time-?out))?',
      '(?:\\d{3} )?(?:(?:internal )?server|database|application|runtime) error|error|(?:page |file )?not found',
      '(?:\\d{3} )?(?:service|site) (?:temporarily )?unavailable|(?:sorry|oops)?[!,]? ?something went wrong',
      '(?:site |down for |under |scheduled )?maintenance(?: mode)?|be right back',
      'seite nicht gefunden|wartungsarbeiten|page (?:introuvable|non trouvée)|página no encontrada|страница не найдена',
    ),
    plain: anyOf(
      "(?:page|resource) (?:that )?you(?:'re| are| were)? (?:looking for|requested) (?:could ?n|can ?n|can'|does ?n|is ?n|was ?n|might have been|has been (?:re)?moved|no longer)\\S*",
      '(?:down|closed|offline) for (?:scheduled |planned )?maintenance|undergoing (?:scheduled )?maintenance',
      'error establishing a database connection|internal server error|service (?:is )?(?:temporarily )?unavailable',
      '404 (?:error|not found)|error 404|502 bad gateway|504 gateway time-?out|404\\W{1,3}page not found',
    ),
    hint: anyOf(
      "(?:page|file) (?:was )?not found|something went wrong|an (?:unexpected )?error (?:has )?occurred|try again later|we'll be (?:right )?back",
      'under (?:maintenance|construction)|technical (?:difficulties|problems)|fatal error|traceback \\(most recent|domain (?:is|may be) for sale',
      'seite (?:wurde )?nicht gefunden|fehler ist aufgetreten|wartungsarbeiten|page introuvable|une erreur (?:est survenue|s.est produite)',
      'en maintenance|página n(?:o|ão) encontrada|en mantenimiento|pagina non trovata|страница не найдена|ページが見つかりません|页面不存在',
    ),
  },
  {
    code: 'no-results',
    state: 'empty',
    what: 'lists nothing',
    plain: anyOf(
      `\\bno (?:matching |search )?${THINGS} (?:were |was |are |is |have been )?(?:found|match\\w*|available|to (?:show|display)|in this|for )`,
      '\\bthere (?:are|were) (?:currently )?no (?!(?:customer )?(?:reviews|comments|ratings|questions))\\w+ (?:available|to (?:show|display|list)|match\\w+|that match|in this (?:category|collection|section)|at (?:this|the) (?:time|moment))',
      `(?:did ?n.t|did not|could ?n.t|could not|can.t|cannot) (?:match|find|return) (?:any ${THINGS}|anything|${THINGS} matching)`,
      `(?:returned|found|produced|yielded) (?:no|0|zero) ${THINGS}|(?<![\\d.,])0 (?:results|matches|${THINGS} found)`,
      'nothing (?:was )?found|nothing matche[ds]|(?:category|collection) is (?:currently )?empty',
      'keine (?:passenden )?(?:ergebnisse|treffer|(?:produkte|artikel) (?:gefunden|vorhanden))|aucun résultat|aucun (?:produit|article) (?:trouvé|ne correspond|disponible)',
      'no se (?:han )?encontr\\w+ (?:resultados|productos)|sin resultados|nessun (?:risultato|prodotto trovato)|nenhum (?:resultado|produto encontrado)',
      'geen (?:resultaten|producten gevonden)|brak wyników|inga (?:resultat|träffar)|sonuç bulunamadı|ничего не (?:найдено|нашлось)',
      '見つかりませんでした|該当する商品[はが]ありません|没有找到|검색 ?결과가 없습니다',
    ),
    hint: anyOf(
      `\\bno ${THINGS}\\b(?! in (?:your|the) (?:shopping )?(?:cart|basket|bag))`,
      'nothing (?:here|to (?:show|see))',
    ),
  },
  {
    code: 'needs-javascript',
    state: 'unavailable',
    what: 'shows its content only in a browser',
    plain: anyOf('you need to enable javascript to run this app'),
    hint: anyOf(
      '(?:requires?|enable|turn on|without) javascript|javascript (?:is (?:required|disabled)|must be enabled)',
    ),
  },
];
