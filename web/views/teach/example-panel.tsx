import { Plus, Trash2 } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { FieldType } from '../../../src/engine/values/fields.js';
import { Button } from '../../components/button.js';
import { EvidenceList } from '../../components/findings.js';
import { Segments, Select } from '../../components/inputs.js';
import { Notice } from '../../components/states.js';
import { FieldName, ValueEditor } from '../../picking/value-editor.js';
import { outerField, valuesAt, type Slot } from '../../picking/slots.js';
import type { Lesson } from './use-lesson.js';

const KINDS = {
  text: { label: 'Text', field: { type: 'text' } },
  texts: { label: 'Several texts', field: { type: 'text', many: true } },
  price: { label: 'Price', field: { type: 'price' } },
  number: { label: 'Number', field: { type: 'number' } },
  date: { label: 'Date', field: { type: 'date' } },
  url: { label: 'Link or image', field: { type: 'url' } },
} satisfies Record<string, { label: string; field: { type: FieldType; many?: boolean } }>;

type Kind = keyof typeof KINDS;

function AddField({ lesson: { fields, setFields } }: { lesson: Lesson }): VNode {
  const [name, setName] = useState('');
  const [kind, setKind] = useState<Kind>('text');

  function add(event: Event): void {
    event.preventDefault();
    if (!Object.hasOwn(fields, name.trim())) setFields({ ...fields, [name.trim()]: KINDS[kind].field });
    setName('');
  }

  const options = Object.entries(KINDS).map(([value, { label }]): [Kind, string] => [value as Kind, label]);
  return (
    <form class="add-field" onSubmit={add}>
      <input
        aria-label="Name of a new field"
        placeholder="New field"
        required
        pattern="\p{L}[\p{L}\p{N}_ \-]{0,63}"
        title='Start with a letter, and use letters, digits, spaces, "-" and "_".'
        value={name}
        onInput={(event) => setName(event.currentTarget.value)}
      />
      <Select label="Type of the new field" options={options} value={kind} onChoose={setKind} />
      <Button icon={Plus} label="Add the field" submit />
    </form>
  );
}

function SlotEditor({ lesson, slot, removable }: { lesson: Lesson; slot: Slot; removable: boolean }): VNode {
  const { path } = slot;
  const { [path]: _removed, ...others } = lesson.fields;
  const activate = (): void => lesson.activate(path);
  return (
    <li class="slot" data-active={path === lesson.active} data-faulty={path === lesson.preview.error?.field}>
      <div class="slot-head">
        <button type="button" aria-pressed={path === lesson.active} onClick={activate}>
          <FieldName name={path} index={lesson.slots.indexOf(slot)} />
          <span class="faint">
            {[slot.type !== path && slot.type, slot.many && 'several'].filter(Boolean).join(', ')}
          </span>
        </button>
        {removable && (
          <Button
            kind="quiet"
            icon={Trash2}
            label={`Remove the field ${path}`}
            onClick={() => lesson.setFields(others)}
          />
        )}
      </div>
      <ValueEditor
        slot={slot}
        values={valuesAt(lesson.record, path)}
        readings={lesson.clicked?.path === path ? lesson.clicked.readings : undefined}
        onChange={(values) => lesson.setValues(path, values)}
        onFocus={activate}
      />
    </li>
  );
}

/** The record that is being taught, field by field. A topic's new fields are made here too. */
export function ExamplePanel({ lesson }: { lesson: Lesson }): VNode {
  const { sheet, slots, preview, proposed, subject } = lesson;
  const { examples, current } = sheet;
  const { topic } = subject;
  const isNew = ({ path }: Slot): boolean => !Object.hasOwn(topic?.fields ?? {}, outerField(path));
  const isFound = ({ path }: Slot): number => Number(proposed && outerField(path) in lesson.taught.list);
  const tabs = Array.from({ length: Math.max(examples.length, current + 1) }, (_, index): [string, string] => [
    String(index),
    String(index + 1),
  ]);
  return (
    <section class="card example-panel" aria-label="Example">
      <div class="card-head">
        <h2>{proposed ? `Record ${(lesson.row ?? 0) + 1}` : 'Example'}</h2>
        {proposed && (
          <Button kind="quiet" onClick={lesson.removeExample}>
            Start from nothing
          </Button>
        )}
        {tabs.length > 1 && (
          <Segments
            label="Examples"
            options={tabs}
            value={String(current)}
            onChoose={(index) => lesson.showExample(Number(index))}
          />
        )}
        {current < examples.length && (
          <Button kind="quiet" icon={Trash2} label="Drop this example" onClick={lesson.removeExample} />
        )}
      </div>
      <div class="panel-body stack">
        {preview.error && <Notice tone="bad">{preview.error.message}</Notice>}
        <ul class="slots">
          {slots
            .toSorted((a, b) => isFound(b) - isFound(a))
            .map((slot) => (
              <SlotEditor
                key={slot.path}
                lesson={lesson}
                slot={slot}
                removable={isNew(slot) && Object.keys(lesson.fields).length > 1}
              />
            ))}
        </ul>
        {topic?.source !== 'file' && <AddField lesson={lesson} />}
        {preview.data?.notes.map(({ message }) => (
          <Notice tone="warn">{message}</Notice>
        ))}
        {proposed && preview.data && <EvidenceList evidence={preview.data.evidence} />}
      </div>
    </section>
  );
}
