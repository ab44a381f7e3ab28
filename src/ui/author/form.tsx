// The editor's form controls.
import type { ComponentChildren, RefObject, VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';

/** For an element that takes the place of the button that had the focus. */
export function useFocused<T extends HTMLElement>(): RefObject<T | null> {
  const element = useRef<T>(null);
  useLayoutEffect(() => element.current?.focus(), []);
  return element;
}

interface TextProps {
  label: string;
  value: string;
  placeholder?: string;
  /** Called when the field is left or Enter is pressed. Returns why the text will not do, if it will not. */
  onCommit: (text: string) => string | void;
}

export function TextField({ label, value, placeholder, onCommit }: TextProps): VNode {
  const [typed, setTyped] = useState(value);
  const [fault, setFault] = useState<string>();
  useEffect(() => (setTyped(value), setFault(undefined)), [value]);
  return (
    <div class="grow">
      <label class="field">
        <span>{label}</span>
        <input
          value={typed}
          placeholder={placeholder}
          spellcheck={false}
          aria-invalid={!!fault}
          onInput={({ currentTarget }) => setTyped(currentTarget.value)}
          onChange={({ currentTarget }) => setFault(onCommit(currentTarget.value) ?? undefined)}
        />
      </label>
      {fault && (
        <p class="small flaw" data-tone="bad" role="alert">
          {fault}
        </p>
      )}
    </div>
  );
}

interface SelectProps<Value extends string> {
  label: string;
  value: Value;
  options: [value: Value, name: string][];
  onChoose: (value: Value) => void;
}

export function SelectField<Value extends string>({
  label,
  value,
  options,
  onChoose,
}: SelectProps<Value>): VNode {
  return (
    <label class="field grow">
      <span>{label}</span>
      <select
        aria-label={label}
        value={value}
        onChange={({ currentTarget }) => onChoose(currentTarget.value as Value)}
      >
        {options.map(([each, name]) => (
          <option value={each}>{name}</option>
        ))}
      </select>
    </label>
  );
}

export function Check(props: {
  checked: boolean;
  disabled?: boolean;
  onChange: (checked: boolean) => void;
  children: ComponentChildren;
}): VNode {
  return (
    <label class="check">
      <input
        type="checkbox"
        checked={props.checked}
        disabled={props.disabled}
        onChange={({ currentTarget }) => props.onChange(currentTarget.checked)}
      />
      <span>{props.children}</span>
    </label>
  );
}
