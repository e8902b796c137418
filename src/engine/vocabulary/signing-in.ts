import { meaning } from './meaning.js';

export const SIGN_OUT = meaning({
  en: 'sign out, log out, logout, log off',
  de: 'abmelden, ausloggen',
  fr: 'déconnexion, se déconnecter',
  es: 'cerrar sesión, desconectar*',
  it: 'esci, disconnetti*',
  pt: 'terminar sessão, encerrar sessão',
  nl: 'uitloggen, afmelden',
  sv: 'logga ut',
  da: 'log ud',
  no: 'logg ut',
  fi: 'kirjaudu ulos',
  pl: 'wyloguj*',
  cs: 'odhlásit*',
  tr: 'çıkış yap',
  ru: 'выйти, выход',
  ja: 'ログアウト',
  zh: '退出登录, 登出',
  ko: '로그아웃',
  markup: 'mylogout',
});
