import type { VNode } from 'preact';
import type { Site } from '../../../src/server/schemas/sites.js';
import { Segments, Select } from '../../components/inputs.js';
import { slotsOf } from '../../picking/slots.js';
import { useQuery } from '../../route.js';

const SHOWN: [string, string][] = [
  ['', 'Present'],
  ['stale', 'Stale'],
  ['removed', 'Removed'],
];

function Bound({ name, label, type }: { name: string; label: string; type: 'number' | 'text' }): VNode {
  const [query, changeQuery] = useQuery();
  return (
    <input
      {...({ type } as object)}
      step="any"
      aria-label={label}
      placeholder={label}
      defaultValue={query[name]}
      onChange={(event) => changeQuery({ [name]: event.currentTarget.value.trim() })}
    />
  );
}

/** Which records are listed, and a condition on one field: a range of amounts, or one value. */
export function RecordFilters({ site }: { site: Site }): VNode {
  const [{ show = '', field = '', is = '' }, changeQuery] = useQuery();
  const slots = slotsOf(site.fields).filter(({ path }) => path in site.fields);
  const chosen = slots.find(({ path }) => path === field);
  const same = (text: string): [string, string] => [text, text];

  function condition(): VNode | undefined {
    if (chosen?.values) {
      const options = [['', 'Any value'] as [string, string], ...chosen.values.map(same)];
      return <Select label="Is" options={options} value={is} onChoose={(is) => changeQuery({ is })} />;
    }
    if (chosen?.type !== 'price' && chosen?.type !== 'number')
      return chosen && <Bound name="is" label="Is" type="text" />;
    return (
      <>
        <Bound name="min" label="At least" type="number" />
        <Bound name="max" label="At most" type="number" />
      </>
    );
  }

  return (
    <div class="filters">
      <Segments label="Records shown" options={SHOWN} value={show} onChoose={(show) => changeQuery({ show })} />
      <Select
        label="Filter by"
        options={[['', 'Filter by a field…'], ...slots.map(({ path }) => same(path))]}
        value={field}
        onChoose={(field) => changeQuery({ field, min: '', max: '', is: '' })}
      />
      <div class="row" key={field}>
        {condition()}
      </div>
    </div>
  );
}
