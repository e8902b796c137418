import { Search } from 'lucide-preact';
import type { ComponentChildren, InputHTMLAttributes, VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';

const TYPING_PAUSE_MS = 200;

export const Labelled = ({ label, children }: { label: string; children: ComponentChildren }): VNode => (
  <label class="labelled">
    <span>{label}</span>
    {children}
  </label>
);

interface TextInputProps extends Omit<InputHTMLAttributes<HTMLInputElement>, 'label' | 'value' | 'onChange'> {
  label: string;
  value?: string;
  onChange(text: string): void;
}

export const TextInput = ({ label, value = '', onChange, ...input }: TextInputProps): VNode => (
  <Labelled label={label}>
    <input {...(input as object)} value={value} onInput={(event) => onChange(event.currentTarget.value)} />
  </Labelled>
);

interface SearchProps {
  label: string;
  /** What is being sought now. */
  value?: string;
  onSearch(text: string): void;
}

export function SearchBox({ label, value = '', onSearch }: SearchProps): VNode {
  const [text, setText] = useState(value);
  useEffect(() => setText(value), [value]);
  useEffect(() => {
    if (text === value) return;
    const waiting = setTimeout(() => onSearch(text), TYPING_PAUSE_MS);
    return () => clearTimeout(waiting);
  }, [text]);
  return (
    <span class="search">
      <Search aria-hidden />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
      />
    </span>
  );
}

interface ChoiceProps<Value extends string> {
  label: string;
  options: [value: Value, label: string][];
  value: Value;
  onChoose(value: NoInfer<Value>): void;
}

export function Segments<Value extends string>({ label, options, value, onChoose }: ChoiceProps<Value>): VNode {
  return (
    <div class="segments" role="group" aria-label={label}>
      {options.map(([option, text]) => (
        <button type="button" aria-pressed={option === value} onClick={() => onChoose(option)}>
          {text}
        </button>
      ))}
    </div>
  );
}

export function Select<Value extends string>({ label, options, value, onChoose }: ChoiceProps<Value>): VNode {
  return (
    <select aria-label={label} value={value} onChange={(event) => onChoose(event.currentTarget.value as Value)}>
      {options.map(([option, text]) => (
        <option value={option}>{text}</option>
      ))}
    </select>
  );
}
