/** A violation, before it is shrunk and saved. */
export interface Finding {
  readonly seed: number;
  readonly invariant: string;
  readonly message: string;
}

/** How many runs ended so, and the first of them. */
export interface Share {
  readonly runs: number;
  readonly seed: number;
}

export const OUTCOME_KINDS = ['states', 'causes', 'escalations'] as const;
export type Outcomes = Record<(typeof OUTCOME_KINDS)[number], Record<string, Share>>;

/** What came of a range of seeds. The tallies of neighbouring ranges add up to that of the whole, however it is cut. */
export interface Tally<Failure extends Finding = Finding> {
  readonly runs: number;
  readonly events: number;
  readonly simulatedMs: number;
  /** The sum of the runs' own digests, modulo 2^64. */
  readonly digest: string;
  readonly probes: Readonly<Record<string, number>>;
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
  repeated: 0,
  violations: {},
  failures: [],
};

export function addTallies<Failure extends Finding>(earlier: Tally<Failure>, later: Tally<Failure>): Tally<Failure> {
  return {
    runs: earlier.runs + later.runs,
    events: earlier.events + later.events,
    simulatedMs: earlier.simulatedMs + later.simulatedMs,
    digest: digestOf(BigInt(`0x${earlier.digest}`) + BigInt(`0x${later.digest}`)),
    probes: addByName(earlier.probes, later.probes, (a, b) => a + b),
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
