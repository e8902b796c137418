import { describe, expect, test } from '@jest/globals';
import { stepsOfChange } from '../../src/changes/amendment.js';
import type { Status } from '../../src/engine/trust/verdict.js';
import { mayAttempt } from '../../src/lifecycle/version.js';
import { weighRun } from '../../src/lifecycle/standing.js';
import { initialState } from '../../src/lifecycle/state.js';

function timeline(steps: string, start = {}) {
  const state = { ...initialState(), current: 2, proven: 1, ...start };
  const consequences = steps.split(' ').map((step) => {
    const [status, field] = step.split(':');
    return weighRun(state, { status: status as Status, reasons: field ? [{ code: 'fill', field, message: '' }] : [] });
  });
  return { state, consequences: consequences.join(' ') };
}
const onProbation = () => ({ probation: { passed: 0, failed: 0 } });

describe('runs', () => {
  test.each([
    ['healthy broken unavailable empty', 'teach repair none none'],
    ['drifting:a drifting:a drifting:a', 'none none new-normal'],
    ['drifting:a drifting:a drifting:b drifting:b', 'none none none none'],
    ['drifting:a drifting:a healthy drifting:a', 'none none teach none'],
    ['drifting:a unavailable drifting:a drifting:a', 'none none none new-normal'],
  ])('%s lead to: %s', (steps, expected) => expect(timeline(steps).consequences).toBe(expected));

  test.each([
    ['healthy healthy healthy', 'none none teach', 2],
    ['healthy broken broken', 'none look-again withdraw', 1],
    ['broken healthy broken healthy', 'look-again none look-again none', 1],
    ['unavailable unavailable unavailable', 'none none none', 1],
  ])('on probation, %s lead to: %s', (steps, consequences, proven) => {
    expect(timeline(steps, onProbation())).toMatchObject({ consequences, state: { proven } });
  });
});

describe('a repair', () => {
  const [MINUTE, NOW] = [60_000, 10 ** 12];
  const limits = { repairCooldownMs: 10 * MINUTE, maxRepairsPerDay: 3 };
  const after = (...ages: number[]) =>
    ages.map((age) => ({ at: NOW - age * MINUTE, input: `pages ${age}`, result: '' }));

  test.each([
    [after(), 'new', { allowed: true }],
    [after(4), 'new', { reason: 'cool-down', waitMs: 6 * MINUTE }],
    [after(20), 'pages 20', { reason: 'same-pages' }],
    [after(20, 40), 'new', { allowed: true }],
    [after(20, 40, 1400), 'new', { reason: 'daily-cap', waitMs: 40 * MINUTE }],
    [after(20, 40, 1500), 'pages 1500', { allowed: true }],
  ])('is weighed against earlier ones (%#)', (attempts, input, expected) => {
    expect(mayAttempt(attempts, limits, NOW, input)).toMatchObject(expected);
  });
});

test("a correction reaches only what the withdrawn version wrote, and the site's own change stays apart", () => {
  const stored = { key: 'k', data: { price: 10, brand: 'Add to cart' }, url: '', at: '', run: '1', wrapper: 2 };
  const after = { price: 8, brand: 'Norvik' };
  const causes = (amendment: object) =>
    stepsOfChange([{ cause: 'correction', runs: 0, ...amendment }], stored, after, []);
  expect(causes({ version: 2 })).toEqual([{ cause: 'correction', data: after }]);
  expect(causes({ version: 3 })).toEqual([{ cause: 'site', data: after }]);
  expect(causes({ fields: ['brand'] })).toEqual([
    { cause: 'correction', data: { price: 10, brand: 'Norvik' } },
    { cause: 'site', data: after },
  ]);
});
