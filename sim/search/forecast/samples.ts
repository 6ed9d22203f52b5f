import type { EndCause } from '../../../src/core/objects.js';
import type { EscalationKind } from '../../../src/core/record/facts.js';
import type { State } from '../../../src/core/record/job.js';
import type { Duration } from '../../../src/core/time.js';
import type { WorldOptions } from '../../drivers/machines/create.js';
import type { Harness } from '../../drivers/machines/harness.js';
import { createHarness, type Setup } from '../../drivers/setup/setup.js';
import type { Violation } from '../../judge/hooks.js';
import { type ForecastPlan, hasRates } from '../../story/forecast-plan.js';
import { summaryOf } from '../../world/status.js';
import type { Assignment, Batch } from '../campaign/batch.js';
import { catchingHangs, NO_HANG, violationOf } from '../campaign/hangs.js';
import { NOTHING_YET, type Tally } from '../campaign/tally.js';
import { type ForecastRun, playForecast } from './play.js';

/** What a forecast keeps of one run. */
export interface Sample {
  readonly seed: number;
  /** A run that was cut off is `unfinished`, and its cause says why. */
  readonly state: State | 'unfinished';
  readonly cause: string;
  readonly escalations: readonly EscalationKind[];
  /** It succeeded, failed or was cancelled. */
  readonly hasEnded: boolean;
  /** From the submit to that end, to the hold that nobody answers, or to the cutoff. */
  readonly duration: Duration;
  readonly workKept: Duration;
  readonly workLost: Duration;
  readonly overhead: Duration;
  readonly submissions: number;
  readonly answers: number;
  readonly ends: Readonly<Partial<Record<EndCause, number>>>;
  readonly events: number;
  readonly violation: Pick<Violation, 'invariant' | 'message'> | undefined;
}

export function sampleOf({ world, executions, cutoff, answers, violation }: ForecastRun, seed: number): Sample {
  const { job } = world.store;
  const { state, cause = 'none' } = summaryOf(world);
  const endedAt = job.outcome?.at ?? job.cancelledAt;
  const { work, ends } = executions;
  return {
    seed,
    state: cutoff ? 'unfinished' : state,
    cause: cutoff ?? cause,
    escalations: [...new Set(world.ledger.told.map(({ kind }) => kind))],
    hasEnded: endedAt !== undefined,
    duration: (endedAt ?? (cutoff ? undefined : job.recoveryHold?.since) ?? world.now) as number,
    workKept: work.kept,
    workLost: work.lost,
    overhead: work.overhead,
    submissions: job.latest?.number ?? 0,
    answers,
    ends,
    events: world.events,
    violation: violation && { invariant: violation.invariant, message: violation.message },
  };
}

const NOTHING_KNOWN = {
  ...({ state: 'unfinished', cause: 'violation', escalations: [], hasEnded: false, ends: {} } as const),
  ...{ duration: 0, workKept: 0, workLost: 0, overhead: 0, submissions: 0, answers: 0, events: 0 },
};

export interface ForecastAssignment extends Assignment {
  readonly plans: readonly ForecastPlan[];
}

/** For each seed, a sample of each plan. */
export interface ForecastTally extends Tally {
  readonly samples: readonly (readonly Sample[])[];
}

/** Plays batches of seeds on this thread, each seed with every plan. */
export default class Sampler {
  static readonly module = import.meta.url;
  private readonly harness: Harness;
  private readonly plans: readonly ForecastPlan[];
  /** A time limit makes a long run start over, so only code other than the shipped core gets one. */
  private readonly mayHang: boolean;
  /** With no rate a plan draws nothing from the seed, and is played once. */
  private readonly certain = new Map<ForecastPlan, Sample>();

  constructor(assignment: Assignment, setup: Setup | undefined) {
    const { mutant, plans } = assignment as ForecastAssignment;
    this.harness = createHarness({ setup, mutant });
    this.plans = plans;
    this.mayHang = setup !== undefined || mutant !== undefined;
  }

  play({ first, runs }: Batch): ForecastTally {
    const samples: Sample[][] = [];
    for (let seed = first; seed < first + runs; seed++) {
      const ofSeed = this.plans.map((plan) => this.sample(plan, seed));
      samples.push(ofSeed);
      const hang = ofSeed.find(({ violation }) => violation?.invariant === NO_HANG)?.violation;
      if (hang) return { ...NOTHING_YET, runs: samples.length, samples, failures: [{ ...hang, seed }] };
    }
    return { ...NOTHING_YET, runs, samples };
  }

  run(plan: ForecastPlan, seed: number, how: WorldOptions): ForecastRun {
    const play = () => playForecast(plan, seed, this.harness, how);
    return this.mayHang ? catchingHangs(this.harness, play) : play();
  }

  private sample(plan: ForecastPlan, seed: number): Sample {
    const known = this.certain.get(plan);
    if (known) return { ...known, seed, events: 0 };
    try {
      const sample = sampleOf(this.run(plan, seed, { digest: false }), seed);
      if (!hasRates(plan)) this.certain.set(plan, sample);
      return sample;
    } catch (error) {
      return { ...NOTHING_KNOWN, seed, violation: violationOf(error) };
    }
  }
}
