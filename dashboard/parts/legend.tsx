import type { ComponentChildren, VNode } from "preact";

interface Props {
  /** Each a label and a variable of the style sheet. */
  keys: readonly (readonly [label: string, tone: string])[];
  children?: ComponentChildren;
}

export function Legend({ keys, children }: Props): VNode {
  return (
    <p class="legend">
      {children}
      {keys.map(([label, tone], at) => (
        <span key={at}>
          <i style={{ "--swatch": `var(--${tone})` }} />
          {label}
        </span>
      ))}
    </p>
  );
}
