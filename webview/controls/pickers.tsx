import type { VNode } from 'preact';

interface Props<Value> {
  label: string;
  options: { value: Value; label: string }[];
  value: Value;
  onChange(value: Value): void;
}

/** The browser's own list, which stays quick with a thousand options and can be searched by typing. */
export function Select<Value>({ label, options, value, onChange }: Props<Value>): VNode {
  const chosen = options.findIndex((option) => option.value === value);
  return (
    <label class="select">
      <span>{label}</span>
      <select value={chosen} onChange={({ currentTarget }) => onChange(options[currentTarget.selectedIndex].value)}>
        {options.map((option, index) => (
          <option value={index}>{option.label}</option>
        ))}
      </select>
    </label>
  );
}

/** A few choices, side by side. */
export function Segments<Value>({ label, options, value, onChange }: Props<Value>): VNode {
  return (
    <div class="segments" role="group" aria-label={label}>
      {options.map((option) => (
        <button aria-pressed={option.value === value} onClick={() => onChange(option.value)}>
          {option.label}
        </button>
      ))}
    </div>
  );
}
