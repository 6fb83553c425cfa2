import { ranked, type Tally, TallySum } from "../../model/board/tally.ts";
import { type Horizon, isBehind } from "../../model/eras.ts";
import type { EntityMessages } from "../../model/messages.ts";
import type { Entity } from "../../ports/entities.ts";
import { boardPlaceOf } from "../counting/counters.ts";

export interface CounterState {
  version: number;
  tally: Tally;
  /** The idempotency keys of the batches that it has added, so that a repeated signal adds nothing. */
  applied: string[];
  /** It has added every batch behind this, and no longer lists them. */
  settled?: Horizon;
}

const FRESH: CounterState = { version: 0, tally: new TallySum().exact(), applied: [] };

/** Takes on a later horizon only if that shortens its list. */
function forgetting(state: CounterState, settled: Horizon | undefined): CounterState {
  if (!settled || settled.era <= (state.settled?.era ?? -1)) return state;
  const applied = state.applied.filter((idempotencyKey) => !isBehind(settled, idempotencyKey));
  return applied.length < state.applied.length ? { ...state, applied, settled } : state;
}

function next(old: CounterState, message: EntityMessages["counter"]): CounterState {
  if ("reset" in message) return { ...old, version: Math.max(old.version, message.above) + 1, tally: message.reset };
  const state = forgetting(old, message.settled);
  if (!("idempotencyKey" in message)) return state;
  const { idempotencyKey, add } = message;
  if (state.applied.includes(idempotencyKey) || isBehind(state.settled, idempotencyKey)) return state;
  return {
    ...state,
    version: state.version + 1,
    // Most minutes of a long study get one signal.
    tally: old === FRESH ? add : new TallySum().add(state.tally).add(add).exact(),
    applied: [...state.applied, idempotencyKey],
  };
}

/** The exact tally of one minute of post time, or of one shard of it. */
export const counter: Entity<CounterState, EntityMessages["counter"]> = (old = FRESH, message, key) => {
  const state = next(old, message);
  // Even a Counter that has counted nothing gets a row, by which it can be found and removed.
  if (state.version === old.version && old !== FRESH) return { state, send: [] };
  return {
    state,
    send: [{ queue: "publish", message: { ...boardPlaceOf(key), version: state.version, tally: ranked(state.tally) } }],
  };
};
