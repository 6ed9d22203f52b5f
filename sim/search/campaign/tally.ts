import type { Duration } from '../../../src/core/time.js';
import type { Timing } from '../../story/claims.js';
import type { BranchPoint } from '../fuzz/seed.js';

/** A violation, before it is shrunk and saved. */
export interface Finding {
  readonly seed: number;
  readonly invariant: string;
  readonly message: string;
  /** It follows from the seed, but takes a while to work out. No result shows it. */
  readonly origin?: BranchPoint | undefined;
}

/** How many runs ended so, and the first of them. */
export interface Share {
  readonly runs: number;
  readonly seed: number;
}

export const OUTCOME_KINDS = ['states', 'causes', 'escalations'] as const;
export type Outcomes = Record<(typeof OUTCOME_KINDS)[number], Record<string, Share>>;

/** The first run in which a `within` took its longest. */
export interface Slowest extends Pick<Finding, 'seed' | 'origin'> {
  readonly longest: Duration;
}

/** A `within` at its worst, with the story of that. All but `claim` and `words` are null or empty if its `of` never came about. */
export interface WorstCase extends Timing {
  /** Null, too, if `check` found it. */
  readonly seed: number | null;
  /** The saved file's path. */
  readonly scenario: string | null;
  /** The text of the scenario file. */
  readonly story: string | null;
  readonly replay: string | null;
  readonly report: string;
}

/** For each `within`, the case of the first shard in which it took its longest. */
export function worstOf(shards: readonly { readonly worstCases: readonly WorstCase[] }[]): WorstCase[] {
  const worst = new Map<string, WorstCase>();
  for (const each of shards.flatMap(({ worstCases }) => worstCases)) {
    const known = worst.get(each.claim);
    if (!known || (each.longest ?? -1) > (known.longest ?? -1)) worst.set(each.claim, each);
  }
  return [...worst.values()];
}

/** What came of a range of seeds. The tallies of neighbouring ranges add up to that of the whole, however it is cut. */
export interface Tally<Failure extends Finding = Finding> {
  readonly runs: number;
  readonly events: number;
  readonly simulatedMs: number;
  /** The sum of the runs' own digests, modulo 2^64. */
  readonly digest: string;
  readonly probes: Readonly<Record<string, number>>;
  /** For each probe that was reached, the first run that did. */
  readonly probeSeeds: Readonly<Record<string, number>>;
  /** The words of `only` under which a disturbance was made. */
  readonly made: readonly string[];
  /** By the claim's name. A result has `worstCases` in its place. */
  readonly slowest?: Readonly<Record<string, Slowest>> | undefined;
  /** The runs that were played twice, to see that they repeat. */
  readonly repeated: number;
  /** How many runs broke each invariant. */
  readonly violations: Readonly<Record<string, number>>;
  /** The first few of each invariant, by seed. */
  readonly failures: readonly Failure[];
  readonly outcomes?: Outcomes | undefined;
}

const FAILURES_PER_INVARIANT = 3;

export function digestOf(sum: bigint): string {
  return BigInt.asUintN(64, sum).toString(16).padStart(16, '0');
}

export const NOTHING_YET: Tally<never> = {
  runs: 0,
  events: 0,
  simulatedMs: 0,
  digest: digestOf(0n),
  probes: {},
  probeSeeds: {},
  made: [],
  repeated: 0,
  violations: {},
  failures: [],
};

export function addTallies<Failure extends Finding>(earlier: Tally<Failure>, later: Tally<Failure>): Tally<Failure> {
  if (earlier === NOTHING_YET) return later;
  return {
    runs: earlier.runs + later.runs,
    events: earlier.events + later.events,
    simulatedMs: earlier.simulatedMs + later.simulatedMs,
    digest: digestOf(BigInt(`0x${earlier.digest}`) + BigInt(`0x${later.digest}`)),
    probes: addByName(earlier.probes, later.probes, (a, b) => a + b),
    probeSeeds: { ...later.probeSeeds, ...earlier.probeSeeds },
    made: [...new Set([...earlier.made, ...later.made])].sort(),
    slowest: later.slowest
      ? addByName(earlier.slowest ?? {}, later.slowest, (a, b) => (b.longest > a.longest ? b : a))
      : earlier.slowest,
    repeated: earlier.repeated + later.repeated,
    violations: addByName(earlier.violations, later.violations, (a, b) => a + b),
    failures: firstFew([...earlier.failures, ...later.failures]),
    outcomes: earlier.outcomes && later.outcomes ? addOutcomes(earlier.outcomes, later.outcomes) : later.outcomes,
  };
}

export function firstFew<Failure extends Finding>(failures: readonly Failure[]): Failure[] {
  const seen = new Map<string, number>();
  return failures.filter(({ invariant }) => {
    const earlier = seen.get(invariant) ?? 0;
    seen.set(invariant, earlier + 1);
    return earlier < FAILURES_PER_INVARIANT;
  });
}

function addOutcomes(earlier: Outcomes, later: Outcomes): Outcomes {
  const add = (kind: keyof Outcomes) =>
    addByName(earlier[kind], later[kind], (a, b) => ({ runs: a.runs + b.runs, seed: a.seed }));
  return { states: add('states'), causes: add('causes'), escalations: add('escalations') };
}

function addByName<Value>(
  earlier: Readonly<Record<string, Value>>,
  later: Readonly<Record<string, Value>>,
  add: (earlier: Value, later: Value) => Value,
): Record<string, Value> {
  const sums = new Map(Object.entries(earlier));
  for (const [name, value] of Object.entries(later)) {
    const before = sums.get(name);
    sums.set(name, before === undefined ? value : add(before, value));
  }
  return Object.fromEntries(sums);
}

export function unreachedProbes({ probes }: Pick<Tally, 'probes'>): string[] {
  return Object.keys(probes).filter((name) => probes[name] === 0);
}
