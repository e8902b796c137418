import { advanceLedger, type Ledger } from '../../src/alerts/ledger.js';
import type { Notification } from '../../src/alerts/alert.js';
import { routerFor } from '../../src/alerts/routing.js';
import { parseConfig } from '../../src/config/load.js';

const channels = {
  team: { type: 'slack', url: 'https://slack.example/hook' },
  pager: { type: 'alertmanager', url: 'https://alertmanager.example/' },
};

/** Plays events such as `{ 5: ['a broken'], 9: ['a broken resolved'] }`, minute by minute, and gives what is sent. */
function play(routes: object[] | undefined, events: Record<number, string[]>, { minutes = 60, channel = 'team' } = {}) {
  const route = routerFor(channel, parseConfig({ channels, routes }));
  const firing = new Map<string, Notification>();
  const sent: Record<number, string[]> = {};
  let ledger: Ledger = {};
  for (let minute = 0; minute <= minutes; minute++) {
    const now = minute * 60_000;
    const news = (events[minute] ?? []).map((event, index) => {
      const [site, kind, state = 'firing'] = event.split(' ');
      const details = state === 'resolved' ? { since: firing.get(site + kind)!.at } : {};
      const at = new Date(now).toISOString();
      const alert = { id: `${now}-${index}`, site, kind, state, at, summary: event, details } as Notification;
      if (state === 'resolved') firing.delete(site + kind);
      else if (!['repaired', 'watch'].includes(kind)) firing.set(site + kind, alert);
      return alert;
    });
    const next = advanceLedger(ledger, { firing: [...firing.values()], events: news }, route, now);
    ledger = JSON.parse(JSON.stringify(next.ledger));
    const text = ({ summary, reminder }: Notification) => (reminder ? `still ${summary}` : summary);
    if (next.messages.length > 0) sent[minute] = next.messages.map((alerts) => alerts.map(text).join(', '));
  }
  return { sent, ledger };
}

const route = (settings = {}) => ({ channels: 'team', wait: '5m', groupWait: '0s', remind: '20m', ...settings });

test('a blip tells no one', () => {
  expect(play([route()], { 1: ['a unavailable'], 4: ['a unavailable resolved'] })).toEqual({ sent: {}, ledger: {} });
});

test('a lasting fault is told after the wait, again at each reminder, and when it is over', () => {
  expect(play([route()], { 1: ['a broken'], 50: ['a broken resolved'] })).toEqual({
    sent: { 6: ['a broken'], 26: ['still a broken'], 46: ['still a broken'], 50: ['a broken resolved'] },
    ledger: {},
  });
});

test('reminders and recovery can be turned off', () => {
  const { sent } = play([route({ remind: false, recovery: false })], { 1: ['a broken'], 50: ['a broken resolved'] });
  expect(sent).toEqual({ 6: ['a broken'] });
});

test('a fault that comes back waits anew', () => {
  const events = { 0: ['a broken'], 4: ['a broken resolved', 'a broken'] };
  expect(play([route()], events, { minutes: 20 }).sent).toEqual({ 9: ['a broken'] });
});

test('a burst is one message, and so are its reminder and its recovery', () => {
  const events = {
    0: ['a broken'],
    1: ['b broken'],
    2: ['c empty'],
    40: ['a broken resolved'],
    41: ['b broken resolved'],
  };
  expect(play([route({ groupWait: '2m' })], events, { minutes: 45 }).sent).toEqual({
    7: ['a broken, b broken, c empty'],
    29: ['still a broken, still b broken, still c empty'],
    42: ['a broken resolved, b broken resolved'],
  });
});

test('a quick repair sends its notice and not the break, and a digest goes alone and at once', () => {
  const events = { 0: ['a broken'], 1: ['a repaired', 'a broken resolved', 'b watch'] };
  expect(play([route({ groupWait: '1m' })], events)).toEqual({
    sent: { 1: ['b watch'], 2: ['a repaired'] },
    ledger: {},
  });
});

test('the first route that fits decides, by site and by kind', () => {
  const routes = [route({ sites: 'eu-*', kinds: 'broken', wait: '0s' }), route({ kinds: ['broken', 'review'] })];
  const events = { 0: ['eu-a broken', 'eu-b.detail broken', 'us-a broken', 'eu-a empty'] };
  const { sent } = play(routes, events, { minutes: 10 });
  expect(sent).toEqual({ 0: ['eu-a broken, eu-b.detail broken'], 5: ['us-a broken'] });
  expect(play(routes, events, { channel: 'pager' }).sent).toEqual({});
});

test('without routes every channel hears everything, and Alertmanager is kept fresh', () => {
  expect(play(undefined, { 0: ['a broken'] }).sent).toEqual({ 3: ['a broken'] });
  const { sent } = play(undefined, { 0: ['a broken'] }, { channel: 'pager', minutes: 7 });
  expect(sent).toEqual({ 3: ['a broken'], 5: ['still a broken'], 7: ['still a broken'] });
});

test('Alertmanager is refreshed long before an alert expires, however long the group wait', () => {
  const routes = [{ channels: 'pager', wait: '0s', groupWait: '15m' }];
  const minutes = Object.keys(play(routes, { 0: ['a broken'] }, { minutes: 21, channel: 'pager' }).sent);
  expect(minutes).toEqual(['15', '17', '19', '21']);
});
