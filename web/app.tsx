import { Bell, BookOpen, Globe, History, Layers, Plus, Scale, ScanEye, type LucideIcon } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { SiteList } from '../src/server/schemas/sites.js';
import { apiUrl, needsToken } from './api/client.js';
import { connected, followEvents, siteTotals, useSharedTotals } from './api/live.js';
import { useResource } from './api/use-resource.js';
import { Button } from './components/button.js';
import { NotFound } from './components/states.js';
import { ThemeSwitch } from './components/theme.js';
import { Toasts } from './components/toasts.js';
import { href, useRoute } from './route.js';
import { Alerts } from './views/alerts.js';
import { Changes } from './views/answers/changes.js';
import { Compare } from './views/answers/compare.js';
import { Queues } from './views/queues.js';
import { Review } from './views/review/review.js';
import { Reviews } from './views/review/reviews.js';
import { SignIn, SignOut } from './views/sign-in.js';
import { SiteView } from './views/site/site.js';
import { Sites } from './views/sites.js';
import { Teach } from './views/teach/teach.js';

function View({ route: [section = 'sites', name, ...rest] }: { route: string[] }): VNode {
  if (section === 'sites') return name ? <SiteView key={name} name={name} route={rest} /> : <Sites />;
  if (section === 'reviews') return name ? <Review key={name} name={name} /> : <Reviews />;
  if (section === 'teach') return <Teach key={name} name={name} />;
  if (section === 'changes') return <Changes name={name} />;
  if (section === 'compare') return <Compare name={name} route={rest} />;
  if (section === 'alerts') return <Alerts />;
  if (section === 'queues') return <Queues />;
  return <NotFound>The dashboard has no view at this address.</NotFound>;
}

function TotalsLoader(): null {
  useSharedTotals(useResource<SiteList>(apiUrl(['sites'], { limit: 1 })).data);
  return null;
}

function Sidebar({ section = 'sites' }: { section?: string }): VNode {
  const totals = siteTotals.use();
  const live = connected.use();
  const links: [section: string, label: string, icon: LucideIcon, count?: number][] = [
    ['sites', 'Sites', Globe, totals?.attention],
    ['changes', 'Changes', History],
    ['compare', 'Compare', Scale],
    ['reviews', 'Review', ScanEye, totals?.reviews],
    ['alerts', 'Alerts', Bell],
    ['queues', 'Queues', Layers],
  ];
  return (
    <aside class="sidebar">
      <a class="brand" href={href()}>
        <img src="/icon.svg" alt="" />
        Rewrap
      </a>
      <Button kind="primary" icon={Plus} href={href('teach')}>
        Add a site
      </Button>
      <nav aria-label="Sections">
        {links.map(([target, label, Icon, count]) => (
          <a href={href(target)} aria-current={target === section ? 'page' : undefined}>
            <Icon aria-hidden />
            {label}
            {Boolean(count) && <span class="count">{count}</span>}
          </a>
        ))}
      </nav>
      <div class="sidebar-foot">
        <span class={`connection ${live ? 'good' : 'bad'}`} role="status">
          <span>{live ? 'Live' : 'Reconnecting…'}</span>
        </span>
        <Button kind="quiet" icon={BookOpen} label="The API's description" href={apiUrl(['openapi.json'])} />
        <ThemeSwitch />
        <SignOut />
      </div>
    </aside>
  );
}

function Dashboard(): VNode {
  const route = useRoute();
  const main = useRef<HTMLElement>(null);
  const place = route.join('/');
  const arrivedAt = useRef(place);
  useEffect(followEvents, []);
  // As after following a link between documents, the keyboard starts from the top of the new view.
  useEffect(() => {
    if (arrivedAt.current === place) return;
    arrivedAt.current = place;
    scrollTo(0, 0);
    if (!main.current?.contains(document.activeElement)) main.current?.focus({ preventScroll: true });
  }, [place]);

  return (
    <div class="shell">
      <button class="button skip" onClick={() => main.current?.focus()}>
        Skip to the content
      </button>
      <Sidebar section={route[0]} />
      {place !== '' && place !== 'sites' && <TotalsLoader />}
      <main ref={main} tabIndex={-1}>
        <View route={route} />
      </main>
      <Toasts />
    </div>
  );
}

export const App = (): VNode => (needsToken.use() ? <SignIn /> : <Dashboard />);
