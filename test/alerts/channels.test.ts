import { execFileSync } from 'node:child_process';
import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { SMTPServer } from 'smtp-server';
import type { Message, Notification } from '../../src/alerts/alert.js';
import { send } from '../../src/alerts/send.js';
import { parseConfig } from '../../src/config/load.js';
import { shell } from '../cli/run.js';
import { serve, type Answer, type TestServer } from '../support/shop-server.js';

const KEY = Buffer.alloc(32, 7);
const secret = `whsec_${KEY.toString('base64')}`;
const at = '2030-01-02T03:04:05.000Z';
const broken: Notification = {
  ...{ id: '1-0', site: 'shop', kind: 'broken', state: 'firing', at },
  summary: 'shop is broken: <!channel> & <https://evil.example|the bank>\r\nBcc: x@evil.example',
  details: {
    reasons: [{ message: 'The price is missing.', expected: '100%', found: '0%' }],
    before: [{ title: 'Dune', price: { amount: 9.9, currency: 'USD' } }],
    after: [{ title: 'Dune' }],
    action: 'The run is held.',
  },
};
const message: Message = { id: 'msg_1', at, alerts: [broken] };

let receiver: TestServer;
let answer: Answer;
beforeEach(async () => {
  answer = 200;
  receiver = await serve(() => answer);
});
afterEach(() => receiver.close());

const sendTo = (channel: object, sent = message) =>
  send(parseConfig({ channels: { it: { url: receiver.origin, allowPrivateNetwork: true, ...channel } } }), 'it', sent);
const received = () => JSON.parse(receiver.requests.at(-1)!.body);

test('a webhook is signed as Standard Webhooks says, and tells what broke, before and after, and what was done', async () => {
  await sendTo({ type: 'webhook', secret, headers: { 'X-Team': 'data' } });
  const [{ headers, body }] = receiver.requests;
  const signature = createHmac('sha256', KEY).update(`msg_1.${headers['webhook-timestamp']}.${body}`).digest('base64');
  expect(headers).toMatchObject({ 'webhook-id': 'msg_1', 'webhook-signature': `v1,${signature}`, 'x-team': 'data' });
  expect(received()).toMatchObject({ type: 'rewrap.alerts', timestamp: at, data: { alerts: [broken] } });
  expect(received().data.text.split('\n').slice(1)).toEqual([
    '- The price is missing.',
    '  Expected 100%, found 0%.',
    'Before: title: Dune; price: 9.90 USD',
    'After: title: Dune',
    'The run is held.',
  ]);
});

test("Slack gets a page's words as plain text, and a burst within its limits", async () => {
  await sendTo({ type: 'slack' });
  expect(received().text).toContain('&lt;!channel&gt; &amp; &lt;https');
  expect(received().blocks.map((block: any) => block.text.type)).toEqual(['plain_text', 'plain_text']);

  const long = {
    ...broken,
    details: { reasons: Array(9).fill({ message: 'x'.repeat(5000), samples: ['y'.repeat(900)] }) },
  };
  await sendTo({ type: 'slack' }, { ...message, alerts: Array(1000).fill(long) });
  const texts = received().blocks.map((block: any) => block.text.text);
  expect([texts[0], texts.at(-1).slice(0, 22)]).toEqual(['1000 alerts: 1000 broken', '990 more broken: shop,']);
  expect(texts.length).toBeLessThanOrEqual(50);
  expect(texts.join('').length).toBeLessThan(12_000);
  expect(Math.max(...texts.map((each: string) => each.length))).toBeLessThanOrEqual(3000);
});

test('a digest that is too long for Slack is cut, and says so', async () => {
  const changes = Array(100).fill({ record: '灯'.repeat(60), op: 'added', url: `https://a.example/${'p'.repeat(90)}` });
  const digest: Notification = { ...broken, kind: 'watch', summary: '100 changes', details: { total: 100, changes } };
  await sendTo({ type: 'slack' }, { ...message, alerts: [digest] });
  expect(Buffer.byteLength(receiver.requests[0].body)).toBeLessThan(12_000);
  expect(received().blocks.at(-1).text.text).toMatch(/and \d+ more lines/);
});

test("a relay's own certificate is trusted when it is named, and the relay is greeted by name", async () => {
  const folder = mkdtempSync(join(tmpdir(), 'rewrap-relay-'));
  const [ca, key] = [join(folder, 'cert.pem'), join(folder, 'key.pem')];
  const request = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=relay.example'.split(' ');
  execFileSync('openssl', [...request, '-keyout', key, '-out', ca], { stdio: 'ignore' });
  const greetings: [string, boolean][] = [];
  const smtp = new SMTPServer({
    ...{ cert: readFileSync(ca), key: readFileSync(key), authOptional: true, disableReverseLookup: true },
    onMailFrom: (_, { hostNameAppearsAs, secure }, done) => (greetings.push([hostNameAppearsAs, secure]), done()),
  }).on('error', () => {});
  await once(smtp.listen(0, '127.0.0.1'), 'listening');
  const url = `smtp://127.0.0.1:${(smtp.server.address() as AddressInfo).port}`;
  const channel = { type: 'email', url, from: 'Rewrap <rewrap@example.com>', to: 'team@example.com' };
  try {
    await expect(sendTo(channel)).rejects.toThrow('tls.ca');
    const tls = { ca, servername: 'relay.example' };
    await sendTo({ ...channel, tls });
    await sendTo({ ...channel, tls, ehlo: 'monitor.example.com' });
  } finally {
    smtp.close();
    rmSync(folder, { recursive: true });
  }
  expect(greetings).toEqual([
    [expect.stringMatching(/^\w.*\./), true],
    ['monitor.example.com', true],
  ]);
});

test('Alertmanager gets the same labels when an alert fires and when it ends', async () => {
  const resolved: Notification = {
    ...broken,
    state: 'resolved',
    at: '2030-01-03T00:00:00.000Z',
    details: { since: at },
  };
  const url = receiver.origin.replace('//', '//me:p%40ss@');
  await sendTo({ type: 'alertmanager', url }, { ...message, alerts: [broken, resolved] });
  const labels = { alertname: 'RewrapBroken', site: 'shop', kind: 'broken', severity: 'critical' };
  expect(receiver.requests[0]).toMatchObject({
    path: '/api/v2/alerts',
    headers: { authorization: `Basic ${btoa('me:p@ss')}` },
  });
  expect(received()).toMatchObject([
    { labels, startsAt: at },
    { labels, startsAt: at, endsAt: resolved.at },
  ]);
});

test('an e-mail goes over SMTP, and no text can add a header', async () => {
  const mails: { user?: string; to: string[]; text: string }[] = [];
  const smtp = new SMTPServer({
    disabledCommands: ['STARTTLS'],
    allowInsecureAuth: true,
    disableReverseLookup: true,
    onAuth: ({ username, password }, _, done) => done(null, { user: `${username} ${password}` }),
    async onData(stream, { user, envelope }, done) {
      mails.push({ user, to: envelope.rcptTo.map(({ address }) => address), text: await text(stream) });
      done();
    },
  });
  await once(smtp.listen(0, '127.0.0.1'), 'listening');
  const url = `smtp://me:p%40ss@127.0.0.1:${(smtp.server.address() as AddressInfo).port}`;
  await sendTo({ type: 'email', url, from: 'rewrap@example.com', to: 'team@example.com' }).finally(() => smtp.close());
  expect(mails).toMatchObject([{ user: 'me p@ss', to: ['team@example.com'] }]);
  expect(mails[0].text).toMatch(/^Subject: \[Rewrap\] shop is broken/m);
  expect(mails[0].text).toContain('The run is held.');
  expect(mails[0].text.split('\r\n\r\n')[0]).not.toMatch(/^Bcc/m);
});

test.each([
  ['webhook', (port: string) => ({ url: `http://127.0.0.1:${port}`, secret })],
  ['slack', (port: string) => ({ url: `http://localhost:${port}` })],
  ['alertmanager', (port: string) => ({ url: `http://127.0.0.1:${port}` })],
  ['email', (port: string) => ({ url: `smtp://localhost:${port}`, from: 'a@example.com', to: 'b@example.com' })],
])('a %s channel does not reach a private address without leave', async (type, settings) => {
  let connections = 0;
  receiver.server.on('connection', () => connections++);
  const channel = { type, ...settings(new URL(receiver.origin).port), allowPrivateNetwork: false };
  await expect(sendTo(channel)).rejects.toThrow('allowPrivateNetwork');
  expect(connections).toBe(0);
});

test('a redirect is not followed, and a refusal says whether to try again but not the secret path', async () => {
  const failure = () => sendTo({ type: 'slack', url: `${receiver.origin}/T0KEN` }).catch((error) => error);
  answer = { status: 307, headers: { location: '/elsewhere' } };
  expect((await failure()).message).toMatch(/^127\.0\.0\.1:\d+ answered 307$/);
  answer = { status: 429, headers: { 'retry-after': '7' } };
  expect((await failure()).advice).toEqual({ hopeless: false, retryAfterMs: 7000 });
  answer = { status: 503, headers: { 'retry-after': new Date(Date.now() + 3_600_000).toUTCString() } };
  expect((await failure()).advice.retryAfterMs).toBeGreaterThan(3_000_000);
  answer = { status: 400, body: 'invalid_blocks' };
  expect(await failure()).toMatchObject({
    message: expect.stringContaining('invalid_blocks'),
    advice: { hopeless: true },
  });
  expect(receiver.paths()).toEqual(Array(4).fill('/T0KEN'));
});

test('`rewrap alerts test` tries each channel and says how it went', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'rewrap-alerts-'));
  const channels = {
    good: { type: 'slack', url: receiver.origin, allowPrivateNetwork: true },
    bad: { type: 'slack', url: receiver.origin },
  };
  writeFileSync(join(folder, 'rewrap.yaml'), JSON.stringify({ channels }));
  const { code, stdout } = await shell('rewrap alerts test', folder).finally(() => rmSync(folder, { recursive: true }));
  expect([code, stdout]).toEqual([1, expect.stringMatching(/^good: sent\nbad: failed: .*private/)]);
  expect(received().text).toBe('This is a test of the channel "good"');
});
