import type { Hooks, Invariant, PlainMoment, Probe } from './hooks.js';
import { KINDS_AT } from './hooks.js';
import { type Watch, type Watcher, watchOf } from './watch.js';

type Keyed = Exclude<keyof typeof KINDS_AT, 'record'>;

/** Every hook, sorted by its moment, so that an event costs only the hooks that concern it. */
type Watches = Readonly<
  Record<Keyed, readonly (Watch | undefined)[]> & Record<PlainMoment | 'clockJump', Watch | undefined>
>;

/** The invariants and probes that many worlds share. */
export class Judge {
  readonly watches: Watches;
  readonly watchesSteps: boolean;
  /** How often each probe has been reached, over all runs so far. */
  readonly probeCounts: Float64Array;
  readonly probeNames: readonly string[];

  constructor(invariants: Readonly<Record<string, Invariant>>, probes: Readonly<Record<string, Probe>>) {
    this.probeNames = Object.keys(probes);
    this.probeCounts = new Float64Array(this.probeNames.length);
    this.watches = sortHooks(invariants, probes, this.probeCounts);
    this.watchesSteps = this.watches.step.some((watch) => watch !== undefined);
  }

  get probes(): Record<string, number> {
    return Object.fromEntries(this.probeNames.map((name, index) => [name, this.probeCounts[index] as number]));
  }
}

function sortHooks(
  invariants: Readonly<Record<string, Invariant>>,
  probes: Readonly<Record<string, Probe>>,
  probeCounts: Float64Array,
): Watches {
  const all: (Omit<Watcher, 'look'> & { hooks: Hooks<unknown> })[] = [
    ...Object.entries(invariants).map(([name, hooks]) => ({ name, probe: -1, hooks })),
    ...Object.entries(probes).map(([name, hooks], probe) => ({ name, probe, hooks })),
  ];
  const gather = (moment: string, pick: (hooks: Hooks<unknown>) => unknown[], from = all) => {
    const watchers = from.flatMap(({ name, probe, hooks }) =>
      pick(hooks).flatMap((look) => (look ? [{ name, probe, look: look as Watcher['look'] }] : [])),
    );
    return watchOf(moment, watchers, probeCounts);
  };
  const plain = (moment: PlainMoment) => gather(moment, (hooks) => [hooks[moment]]);
  const keyed = (moment: Keyed) =>
    KINDS_AT[moment].map((kind) =>
      gather(`${moment} ${kind}`, (hooks) => {
        const tables = moment === 'commit' ? [hooks.record, hooks.commit] : [hooks[moment]];
        return tables.flatMap((byKind: Readonly<Record<string, unknown>> = {}) => [byKind[kind], byKind.any]);
      }),
    );
  return {
    commit: keyed('commit'),
    call: keyed('call'),
    faulted: keyed('faulted'),
    lands: keyed('lands'),
    step: keyed('step'),
    next: plain('next'),
    resumes: plain('resumes'),
    cluster: plain('cluster'),
    returns: plain('returns'),
    lull: plain('lull'),
    idle: plain('idle'),
    rest: plain('rest'),
    event: plain('event'),
    // An invariant may be about time, which passes with no event to mark it.
    clockJump: gather(
      'clockJump',
      ({ event }) => [event],
      all.filter(({ probe }) => probe < 0),
    ),
  };
}
