import { countOf } from '../../src/engine/profile/totals.js';
import { withNewRules } from '../../src/engine/trust/new-wrapper.js';
import { checkFields } from '../../src/engine/match/examples/validate.js';
import type { Page } from '../../src/engine/page/page.js';
import type { Fields } from '../../src/engine/values/fields.js';
import { lackedFields } from '../../src/engine/wrapper/wrapper.js';
import type { Wrapper } from '../../src/engine/profile/wrapper.js';
import { adapt } from '../../src/engine/adapt.js';
import { compareOutputs } from '../../src/engine/profile/compare.js';
import { graftFields } from '../../src/engine/induce/graft.js';
import { propose, type Evidence, type Proposal } from '../../src/engine/trust/proposal.js';
import { usablePages } from '../../src/engine/trust/sample.js';

/** Brings a wrapper in line with its topic's fields. Its rules stay; fields that it lacks are adapted from `sources`. */
export function extend(old: Wrapper, fields: Fields, sources: Wrapper[], pages: Page[]): Proposal {
  checkFields(fields);
  const kept = (name: string): boolean =>
    Object.hasOwn(fields, name) &&
    Object.hasOwn(old.fields, name) &&
    (fields[name] as { type?: string }).type === (old.fields[name] as { type?: string }).type;
  const layouts = old.layouts.map((layout) => ({
    ...layout,
    records: {
      ...layout.records,
      fields: Object.fromEntries(Object.entries(layout.records.fields).filter(([name]) => kept(name))),
    },
  }));
  const trees = usablePages(pages, old.settings.limits);
  const base = withNewRules(
    { ...old, fields },
    layouts,
    Object.keys(fields).filter((name) => !kept(name)),
    trees,
  );
  const teaches = (name: string): boolean =>
    sources.some(({ profile }) => countOf(profile.columns[name]?.counts ?? {}, 'filled') > 0);
  const wanted = lackedFields(base).filter(teaches);
  const unchanged: Evidence = { code: 'rules-kept', supports: true, message: 'The fields that had rules keep them.' };
  if (!wanted.length) return propose(base, [unchanged]);

  const adapted = adapt([base, ...sources], pages, { ...old.settings, fields, key: old.key });
  if (!adapted.wrapper) return { ...adapted, wrapper: base };
  const teacher = adapted.wrapper;
  const found = wanted.filter((name) => !lackedFields(teacher).includes(name));
  const wrapper = withNewRules(
    base,
    [graftFields(teacher, layouts[0], found, trees), ...layouts.slice(1)],
    found,
    trees,
  );
  const { common, fields: differences } = compareOutputs(wrapper, teacher, trees);
  const grafts = found.map((field): Evidence => {
    const differing = differences.get(field)?.length ?? 0;
    return {
      code: 'field-added',
      field,
      supports: common > 0 && differing <= 0.05 * common,
      message: `In the site's own records, ${field} is read as chosen in ${common - differing} of ${common}.`,
    };
  });
  return propose(wrapper, [
    unchanged,
    ...adapted.evidence.filter(({ field }) => wanted.includes(field ?? '')),
    ...grafts,
  ]);
}
