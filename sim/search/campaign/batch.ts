import { rowsOf } from '../../../src/core/record/collections.js';
import type { Harness } from '../../drivers/machines/harness.js';
import { createHarness, type Setup } from '../../drivers/setup/setup.js';
import { takeBrokenOffProbe } from '../../judge/own-hooks.js';
import type { Scenario } from '../../story/scenario.js';
import type { Run } from '../../story/simulate.js';
import type { Breach, StackName } from '../../world/settings.js';
import type { Bounds } from '../bounds.js';
import { narrowingOf } from '../fuzz/narrowing.js';
import { mayBranch, restOfRound, roundOf } from '../fuzz/rounds.js';
import { type BranchPoint, runSeed } from '../fuzz/seed.js';
import { Steering } from '../fuzz/steering.js';
import { breakingOffAfter, catchingHangs, LONGEST_EVENT, NO_HANG, violationOf } from './hangs.js';
import { DETERMINISTIC, differenceBetween, differenceOfBranch } from './repeat.js';
import type { Slowest } from './tally.js';
import { addTallies, digestOf, type Finding, firstFew, NOTHING_YET, type Outcomes, type Tally } from './tally.js';

/** What every thread of a campaign is told. */
export interface Assignment extends Bounds {
  /** The seed of the whole campaign's first run. */
  readonly seed: number;
  readonly mutant?: string | undefined;
  readonly from?: Scenario | undefined;
  readonly keepGoing?: boolean | undefined;
  readonly outcomes?: boolean | undefined;
  readonly probes?: boolean | undefined;
  readonly harmsAlone?: boolean | undefined;
  readonly stack?: StackName | undefined;
  readonly breaking?: Breach | undefined;
  /** Every run begins at time zero, as it must on a stack. */
  readonly unsteered?: boolean | undefined;
}

/** The seeds from `first` on. */
export interface Batch {
  readonly first: number;
  readonly runs: number;
}

/** Names the failure of a run that met a limit, or in which a step of `from` did not go as written. */
export const STORY_PLAYS = 'story-plays';

/** One run in this many is played twice. */
const REPEAT_EVERY = 256;
/** The runs of a piece share one time limit, and should take a small part of it. */
const PIECE_MS = LONGEST_EVENT / 10;
const FIRST_PIECE_RUNS = 32;

/** A hang ends even a campaign that keeps going, as each one takes seconds to be sure of. */
export function endsCampaign({ failures }: Tally, keepGoing = false): boolean {
  return failures.some(({ invariant }) => !keepGoing || invariant === NO_HANG);
}

/** Plays batches of seeds on this thread. */
export class BatchPlayer {
  private readonly harness: Harness;
  /** Of the round that was played last. */
  private steering: Steering | undefined = undefined;
  private pieceRuns = FIRST_PIECE_RUNS;

  constructor(
    private readonly assignment: Assignment,
    setup: Setup | undefined,
  ) {
    const { mutant, probes = true, harmsAlone } = assignment;
    this.harness = createHarness({ setup, mutant, probes, harmsAlone });
  }

  play({ first, runs }: Batch): Tally {
    if (runs === 0) return this.playUnguarded({ first, runs });
    let tally: Tally = NOTHING_YET;
    while (tally.runs < runs && !endsCampaign(tally, this.assignment.keepGoing)) {
      const seed = first + tally.runs;
      const piece = Math.min(runs - tally.runs, this.pieceRuns, restOfRound(seed));
      this.catchUpWith(mayBranch(seed + piece - 1) ? seed : roundOf(seed));
      tally = addTallies(tally, this.playPiece({ first: seed, runs: piece }));
    }
    return tally;
  }

  /** Where the run of a seed branches from an earlier one, if it does. */
  originOf(seed: number): BranchPoint | undefined {
    if (!mayBranch(seed)) return undefined;
    this.catchUpWith(seed);
    return this.steering?.originOf(seed);
  }

  /** Plays those seeds before this one in its round that have not been played. They count for nothing. */
  private catchUpWith(seed: number): void {
    if (this.assignment.unsteered) return;
    if (this.steering?.first !== roundOf(seed)) this.steering = new Steering(roundOf(seed), this.harness);
    for (let first = this.steering.reach; first < seed; first = this.steering.reach)
      this.playPiece({ first, runs: Math.min(seed - first, this.pieceRuns) }, false);
  }

  /** One time limit for many runs costs next to nothing. If they fail it, they are played again one by one. */
  private playPiece(batch: Batch, keepGoing = this.assignment.keepGoing): Tally {
    try {
      const before = performance.now();
      const tally = breakingOffAfter(LONGEST_EVENT, () => this.playUnguarded(batch, keepGoing));
      const fitting = (batch.runs * PIECE_MS) / (performance.now() - before);
      this.pieceRuns = Math.ceil(Math.min(fitting, this.pieceRuns * 2));
      if (tally !== 'timed out') return tally;
      // They may only have been slow.
      takeBrokenOffProbe();
    } catch {
      // Playing run by run meets the error again, with its seed.
    }
    let tally: Tally = NOTHING_YET;
    while (tally.runs < batch.runs && !endsCampaign(tally, keepGoing)) {
      tally = addTallies(tally, this.playCatchingHangs(batch.first + tally.runs));
    }
    return tally;
  }

  private playCatchingHangs(seed: number): Tally {
    try {
      return catchingHangs(this.harness, () => this.playUnguarded({ first: seed, runs: 1 }));
    } catch (error) {
      const { invariant, message } = violationOf(error);
      this.steering?.end();
      const failed = { runs: 1, violations: { [invariant]: 1 }, failures: [this.finding(seed, invariant, message)] };
      return { ...this.playUnguarded({ first: seed, runs: 0 }), ...failed };
    }
  }

  private playUnguarded(batch: Batch, keepGoing = false): Tally {
    const { harness } = this;
    const { from, stack, breaking } = this.assignment;
    const outcomes = this.assignment.outcomes ? { states: {}, causes: {}, escalations: {} } : undefined;
    const findings: Finding[] = [];
    const slowest: Record<string, Slowest> = {};
    const sieve = narrowingOf(this.assignment);
    const firstSeeds = new FirstSeeds(harness);
    let [runs, events, simulatedMs, repeated, digest] = [0, 0, 0, 0, 0n];
    harness.probeCounts.fill(0);
    while (runs < batch.runs && (keepGoing || findings.length === 0)) {
      const seed = batch.first + runs++;
      const isSample = (seed - this.assignment.seed) % REPEAT_EVERY === 0;
      const options = { from, stack, breaking, sieve, trace: isSample };
      const { run, origin } = this.steering?.play(seed, options) ?? { run: runSeed(seed, harness, options) };
      events += (run.world.stack?.events ?? run.events) - (origin?.events ?? 0);
      simulatedMs += run.simulatedMs - (origin?.world.now ?? 0);
      digest += run.world.digest?.hasher.value() ?? 0n;
      if (outcomes) countOutcome(outcomes, run, seed);
      firstSeeds.note(seed);
      for (const { claim, longest } of from?.within ? run.worstCases : [])
        if (longest !== null && longest > (slowest[claim]?.longest ?? -1))
          slowest[claim] = { longest, seed, origin: this.steering?.originOf(seed) };
      if (run.violation) findings.push(this.finding(seed, run.violation.invariant, run.violation.message));
      else if (run.failures[0]) findings.push(this.finding(seed, STORY_PLAYS, run.failures[0].message));
      else if (isSample) {
        repeated++;
        const message = origin
          ? differenceOfBranch(run, () => this.again(seed))
          : differenceBetween(run, this.again(seed));
        if (message) findings.push(this.finding(seed, DETERMINISTIC, message));
      }
    }
    const violations = new Map<string, number>();
    for (const { invariant } of findings) violations.set(invariant, (violations.get(invariant) ?? 0) + 1);
    return {
      ...{ runs, events, simulatedMs, digest: digestOf(digest), probes: harness.probes, repeated },
      ...{ violations: Object.fromEntries(violations), failures: firstFew(findings), outcomes },
      ...{ probeSeeds: firstSeeds.byProbe, made: [...(sieve?.made ?? [])].sort(), slowest },
    };
  }

  private finding(seed: number, invariant: string, message: string): Finding {
    return { seed, invariant, message, origin: this.steering?.originOf(seed) };
  }

  /** From time zero. The second playing counts no probes. */
  private again(seed: number): Run {
    const counts = this.harness.probeCounts.slice();
    const run = runSeed(seed, this.harness, {
      from: this.assignment.from,
      stack: this.assignment.stack,
      breaking: this.assignment.breaking,
      sieve: narrowingOf(this.assignment),
      origin: this.steering?.originOf(seed),
      trace: true,
    });
    this.harness.probeCounts.set(counts);
    return run;
  }
}

/** The first seed of a batch to reach each probe. */
class FirstSeeds {
  readonly byProbe: Record<string, number> = {};
  private readonly unreached: number[];

  constructor(private readonly harness: Harness) {
    this.unreached = [...harness.probeNames.keys()];
  }

  /** Call after each run. */
  note(seed: number): void {
    const { unreached } = this;
    const { probeCounts, probeNames } = this.harness;
    for (let place = unreached.length - 1; place >= 0; place--) {
      const probe = unreached[place] as number;
      if (probeCounts[probe] === 0) continue;
      this.byProbe[probeNames[probe] as string] = seed;
      unreached.splice(place, 1);
    }
  }
}

function countOutcome(outcomes: Outcomes, { final: { job, summary } }: Run, seed: number): void {
  const count = (kind: keyof Outcomes, name: string) => {
    const share = outcomes[kind][name] ?? { runs: 0, seed };
    outcomes[kind][name] = { runs: share.runs + 1, seed: share.seed };
  };
  count('states', summary.state);
  count('causes', summary.cause ?? 'none');
  const kinds = new Set(rowsOf(job.escalations).map(({ escalation }) => escalation.kind));
  for (const kind of kinds.size > 0 ? kinds : ['none']) count('escalations', kind);
}
