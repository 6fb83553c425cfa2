import type { VNode } from "preact";
import { go, here, param } from "../view.ts";

interface Props {
  /** The parameter of the address that it sets. */
  name: string;
  label: string;
  fields: readonly string[] | undefined;
  /** What having no field is called. */
  unset: string;
}

/** A menu of the collection's fields: labels, the user's own columns, and the built-in ones. */
export function FieldMenu({ name, label, fields = [], unset }: Props): VNode {
  const value = param(name) ?? "";
  return (
    <label class="field field-menu">
      {label}
      <select value={value} onChange={({ currentTarget }) => go(here({ [name]: currentTarget.value }))}>
        {[...new Set(["", ...fields, value])].map((field) => (
          <option key={field} value={field}>
            {field || unset}
          </option>
        ))}
      </select>
    </label>
  );
}
