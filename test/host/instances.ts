/** Microsoft says that a function may be scaled to zero after this long without work. */
const IDLE_SECONDS = 30;

/**
 * How the platform treats instances. By default they are always ready, and a failed batch of signals comes back at once.
 * A test may set `coldStartSeconds`, `hiddenSeconds`, and `now`, the clock that those are measured by.
 */
export function instancesOf() {
  const groups = new Map();
  const instances = {
    coldStartSeconds: 0,
    hiddenSeconds: 0,
    now: Date.now,
    /** Whether this group of functions, which scales alone, can run now. Work wakes it, and keeps it awake. */
    isAwake(name, hasWork) {
      if (instances.coldStartSeconds === 0) return true;
      const now = instances.now();
      const { workedAt = Number.NEGATIVE_INFINITY, readyAt } = groups.get(name) ?? {};
      const isAsleep = now - workedAt > IDLE_SECONDS * 1000;
      if (hasWork)
        groups.set(name, { workedAt: now, readyAt: isAsleep ? now + instances.coldStartSeconds * 1000 : readyAt });
      return !isAsleep && now >= readyAt;
    },
    /** The Durable extension leaves a dead instance's signals invisible, while later ones go past them. */
    hide(signals) {
      for (const signal of signals) signal.visibleAt = instances.now() + instances.hiddenSeconds * 1000;
    },
    isVisible: ({ visibleAt = 0 }) => instances.hiddenSeconds === 0 || instances.now() >= visibleAt,
  };
  return instances;
}
