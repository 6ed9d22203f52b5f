import { rowsOf } from '../../src/record/collections.js';
import { withWatchdog } from '../check/watchdog.js';
import { runSeed } from '../fuzz/seed.js';
import type { Scenario } from '../scenario/scenario.js';
import type { Run } from '../scenario/simulate.js';
import { createHarness, type Setup } from '../setup.js';
import type { Harness } from '../world/harness.js';
import { catchingHangs, LONGEST_EVENT, NO_HANG, violationOf } from './hangs.js';
import { DETERMINISTIC, differenceBetween } from './repeat.js';
import { addTallies, digestOf, type Finding, firstFew, NOTHING_YET, type Outcomes, type Tally } from './tally.js';

/** What every thread of a campaign is told. */
export interface Assignment {
  /** The seed of the whole campaign's first run. */
  readonly seed: number;
  readonly mutant?: string | undefined;
  readonly from?: Scenario | undefined;
  readonly keepGoing?: boolean | undefined;
  readonly outcomes?: boolean | undefined;
  readonly probes?: boolean | undefined;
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

/** A hang ends even a campaign that keeps going, as each one takes seconds to be sure of. */
export function endsCampaign({ failures }: Tally, keepGoing = false): boolean {
  return failures.some(({ invariant }) => !keepGoing || invariant === NO_HANG);
}

/** Plays batches of seeds on this thread. */
export class BatchPlayer {
  private readonly harness: Harness;

  constructor(
    private readonly assignment: Assignment,
    setup: Setup | undefined,
  ) {
    this.harness = createHarness({ setup, mutant: assignment.mutant, probes: assignment.probes ?? true });
  }

  /** One time limit for a whole batch costs next to nothing. A batch that fails it is played again, run by run. */
  play(batch: Batch): Tally {
    try {
      const tally = withWatchdog(LONGEST_EVENT, () => this.playFreely(batch));
      if (tally !== 'timed out') return tally;
    } catch {
      // Playing run by run meets the error again, with its seed.
    }
    let tally: Tally = NOTHING_YET;
    while (tally.runs < batch.runs && !endsCampaign(tally, this.assignment.keepGoing)) {
      tally = addTallies(tally, this.playWarily(batch.first + tally.runs));
    }
    return tally;
  }

  private playWarily(seed: number): Tally {
    try {
      return catchingHangs(this.harness, () => this.playFreely({ first: seed, runs: 1 }));
    } catch (error) {
      const { invariant, message } = violationOf(error);
      const failed = { runs: 1, violations: { [invariant]: 1 }, failures: [{ seed, invariant, message }] };
      return { ...this.playFreely({ first: seed, runs: 0 }), ...failed };
    }
  }

  private playFreely(batch: Batch): Tally {
    const { harness } = this;
    const { from, keepGoing } = this.assignment;
    const outcomes = this.assignment.outcomes ? { states: {}, causes: {}, escalations: {} } : undefined;
    const findings: Finding[] = [];
    let [runs, events, simulatedMs, repeated, digest] = [0, 0, 0, 0, 0n];
    harness.probeCounts.fill(0);
    while (runs < batch.runs && (keepGoing || findings.length === 0)) {
      const seed = batch.first + runs++;
      const isSample = (seed - this.assignment.seed) % REPEAT_EVERY === 0;
      const run = runSeed(seed, harness, { from, trace: isSample });
      events += run.events;
      simulatedMs += run.simulatedMs;
      digest += BigInt(`0x${run.digest}`);
      if (outcomes) countOutcome(outcomes, run, seed);
      if (run.violation) findings.push({ seed, invariant: run.violation.invariant, message: run.violation.message });
      else if (run.failures[0]) findings.push({ seed, invariant: STORY_PLAYS, message: run.failures[0].message });
      else if (isSample) {
        repeated++;
        const message = differenceBetween(run, this.again(seed));
        if (message) findings.push({ seed, invariant: DETERMINISTIC, message });
      }
    }
    const violations = new Map<string, number>();
    for (const { invariant } of findings) violations.set(invariant, (violations.get(invariant) ?? 0) + 1);
    return {
      ...{ runs, events, simulatedMs, digest: digestOf(digest), probes: harness.probes, repeated },
      ...{ violations: Object.fromEntries(violations), failures: firstFew(findings), outcomes },
    };
  }

  /** The second playing counts no probes. */
  private again(seed: number): Run {
    const counts = this.harness.probeCounts.slice();
    const run = runSeed(seed, this.harness, { from: this.assignment.from, trace: true });
    this.harness.probeCounts.set(counts);
    return run;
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
