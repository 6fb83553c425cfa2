import type { VNode } from "preact";
import { useHealth } from "./use-health.ts";

/** A command for this collection that can be pasted into any terminal on the server's machine. One click selects it. */
export function Command({ children }: { children: string }): VNode {
  const { program = "tattletale", collection = "" } = useHealth().data?.commandLine ?? {};
  return <code class="command">{`${program} ${children} ${collection}`.trim()}</code>;
}

/** A message from the server, in which each command that it suggests is completed. */
export const Message = ({ children }: { children: string }): VNode => (
  <>
    {children
      .split(/"tattletale ([a-z][\w -]*)"/)
      .map((part, at) => (at % 2 ? <Command key={at}>{part}</Command> : part))}
  </>
);
