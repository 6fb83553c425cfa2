import type { ComponentChildren, VNode } from "preact";
import { useId } from "preact/hooks";
import type { Fetched } from "../api.ts";

interface Props<Data> {
  title: string;
  /** What is counted, and what its shares are shares of. */
  about?: ComponentChildren;
  tools?: ComponentChildren;
  /** Sets the height that the panel keeps in every state. With `fit` it keeps none. */
  size: "list" | "chart" | "tall" | "fit";
  wide?: boolean;
  answer: Fetched<Data>;
  /** Why there is nothing to show and what to do next, or false if there is something. */
  empty?(data: Data): string | false;
  children(data: Data): ComponentChildren;
}

/** A titled card that is loading, failed, empty or full. */
export function Panel<Data>({ title, about, tools, size, wide, answer, empty, children }: Props<Data>): VNode {
  const id = useId();
  const { data, error, loading, retry } = answer;
  const nothing = data !== undefined && empty?.(data);
  return (
    <section class={`panel ${size}${wide ? " wide" : ""}`} aria-labelledby={id} aria-busy={loading}>
      <header>
        <div class="heading">
          <h2 id={id}>{title}</h2>
          <p class="about">{about}</p>
        </div>
        {tools}
      </header>
      <div class="body">
        {error ? (
          <div class="state failed" role="alert">
            <p>{error}</p>
            <button type="button" onClick={retry}>
              Try again
            </button>
          </div>
        ) : data === undefined ? (
          <div class="state waiting" role="status" aria-label="Loading" />
        ) : nothing ? (
          <p class="state">{nothing}</p>
        ) : (
          children(data)
        )}
      </div>
    </section>
  );
}
