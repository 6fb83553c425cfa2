import type { ComponentChildren, VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { parseTime } from "../../shared/reports/times.ts";
import { moment, period } from "../format.ts";
import { go, here, PAGING, param, RANGE, without } from "../view.ts";
import { fromClock, onClock, zoneName } from "../zone.ts";
import { Choice } from "./choice.tsx";

const PRESETS = [
  ["10m", "10 min"],
  ["1h", "Hour"],
  ["24h", "Day"],
  ["7d", "Week"],
  ["30d", "30 days"],
] as const;

const OWN_ZONE = new Intl.DateTimeFormat().resolvedOptions().timeZone;
const ZONES = Intl.supportedValuesOf("timeZone");

interface Times {
  since?: string;
  until?: string;
}

/** The address of this page over another range. */
export const over = (range: Times & { last?: string; interval?: undefined }): string =>
  here({ ...without([...RANGE, ...PAGING]), ...range });

export const hasRange = (): boolean => RANGE.some(param);

/** An end of the range as the address has it, for when the server has not confirmed one. */
function askedFor(end: keyof Times): string | undefined {
  try {
    return parseTime(param(end) ?? "", end);
  } catch {
    return undefined;
  }
}

function inWords({ since, until }: Times): string {
  if (since) return `${until ? period(since, until) : `From ${moment(since)}`} ${zoneName()}`;
  return until ? `Until ${moment(until)} ${zoneName()}` : "Choose dates";
}

function DateEditor({ times, close }: { times: Times; close(): void }): VNode {
  // Arriving posts must not change the boxes while they are being filled in.
  const [first] = useState(times);
  const [isBackwards, setBackwards] = useState(false);
  useEffect(() => {
    const pressed = ({ key }: KeyboardEvent): unknown => key === "Escape" && close();
    addEventListener("keydown", pressed);
    addEventListener("popstate", close);
    return () => {
      removeEventListener("keydown", pressed);
      removeEventListener("popstate", close);
    };
  }, []);

  function apply(event: SubmitEvent): void {
    event.preventDefault();
    const form = new FormData(event.currentTarget as HTMLFormElement);
    const [since, until] = (["since", "until"] as const).map((end) => {
      const [typed, was] = [String(form.get(end)), first[end]];
      if (!typed) return undefined;
      // A box that was left alone keeps its moment, since clocks read the same twice when they go back.
      return was && fromClock(typed) === fromClock(onClock(was)) ? was : fromClock(typed);
    });
    if (since && until && Date.parse(since) >= Date.parse(until)) setBackwards(true);
    else {
      go(over({ since, until }));
      close();
    }
  }

  const box = (end: keyof Times, label: string): VNode => (
    <label class="field">
      {label}
      <input
        type="datetime-local"
        step={1}
        max="9999-01-01T00:00"
        name={end}
        defaultValue={first[end] && onClock(first[end])}
      />
    </label>
  );
  return (
    <form class="fields dates" aria-label="Dates" onSubmit={apply} onInput={() => setBackwards(false)}>
      {box("since", `From (${zoneName()})`)}
      {box("until", `Until (${zoneName()}, not included)`)}
      <button type="submit" class="main">
        Show this range
      </button>
      {isBackwards && <p role="alert">"Until" must be later than "From".</p>}
    </form>
  );
}

function ZoneMenu(): VNode {
  const chosen = param("tz") ?? "UTC";
  return (
    <select
      class="zones"
      aria-label="Time zone"
      value={chosen}
      onChange={({ currentTarget: { value } }) => go(here({ tz: value === "UTC" ? undefined : value }))}
    >
      {[...new Set(["UTC", OWN_ZONE, chosen, ...ZONES])].map((name) => (
        <option key={name} value={name}>
          {name.replaceAll("_", " ")}
          {name === OWN_ZONE && name !== "UTC" && " (yours)"}
        </option>
      ))}
    </select>
  );
}

interface Props {
  /** The times that the page is showing, once they are known. */
  shown: Times | undefined;
  children?: ComponentChildren;
}

export function RangeBar({ shown, children }: Props): VNode {
  const [editing, setEditing] = useState(false);
  const opener = useRef<HTMLButtonElement>(null);
  const times = { since: shown?.since ?? askedFor("since"), until: shown?.until ?? askedFor("until") };
  function close(): void {
    setEditing(false);
    opener.current?.focus({ preventScroll: true });
  }
  return (
    <>
      <div class="row">
        <Choice
          label="Range, ending at the newest post"
          options={[
            { label: "All", href: over({}), chosen: !hasRange() },
            ...PRESETS.map(([last, label]) => ({ label, href: over({ last }), chosen: param("last") === last })),
          ]}
        />
        <button ref={opener} type="button" aria-expanded={editing} onClick={() => setEditing(!editing)}>
          {inWords(times)} ▾
        </button>
        <ZoneMenu />
        {children}
      </div>
      {editing && <DateEditor times={times} close={close} />}
    </>
  );
}
