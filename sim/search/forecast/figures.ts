import { END_CAUSES } from '../../../src/core/objects.js';
import type { Duration } from '../../../src/core/time.js';
import { type Finding, firstFew } from '../campaign/tally.js';
import type { Sample } from './samples.js';
import type { Distribution, Mean, Proportion } from './statistics.js';
import { changeOfShare, distributionOf, meanOf, proportionOf, ratioOf, sum } from './statistics.js';

/** The runs that went one way. `seed` is the first of them. */
export interface Share extends Proportion {
  readonly runs: number;
  readonly seed: number | null;
}

export type Shares = Readonly<Record<string, Share>>;

/** What came of one plan. A distribution is null if no run has a value for it. */
export interface Figures {
  /** `succeeded` is there even if no run did. */
  readonly states: Shares & { readonly succeeded: Share };
  readonly causes: Shares;
  readonly escalations: Shares;
  /** The runs with any escalation. */
  readonly personNeeded: Share;
  /** From the submit to the end, of the runs that succeeded, failed or were cancelled. */
  readonly duration: Distribution | null;
  readonly timeToSuccess: Distribution | null;
  readonly workLost: Distribution | null;
  readonly submissions: Distribution | null;
  /** How often a person had to act. */
  readonly answers: Distribution | null;
  /** The work that was kept, as a share of all the time. */
  readonly useful: Proportion;
  /** Of the mean run. */
  readonly timeSpent: Readonly<Record<'useful' | 'lost' | 'overhead' | 'waiting', Duration>>;
  /** How many executions of the mean run ended by each cause. */
  readonly ends: Readonly<Record<string, number>>;
  readonly events: number;
  /** How many runs broke each invariant, and the first few of each. */
  readonly violations: Readonly<Record<string, number>>;
  readonly failures: readonly Finding[];
}

/** How a plan differs from another, seed by seed. */
export interface Difference {
  readonly succeeded: Proportion;
  /** Over the seeds with which both succeeded. */
  readonly timeToSuccess: Mean | null;
}

export const hasSucceeded = ({ state }: Sample): boolean => state === 'succeeded';

export function figuresOf(samples: readonly Sample[]): Figures {
  const shareOf = (some: readonly Sample[]): Share => ({
    ...proportionOf(some.length, samples.length),
    seed: some[0]?.seed ?? null,
    runs: some.length,
  });
  const sharesBy = (namesOf: (sample: Sample) => readonly string[]): Shares => {
    const names = [...new Set(samples.flatMap(namesOf))];
    const shares = names.map(
      (name) => [name, shareOf(samples.filter((each) => namesOf(each).includes(name)))] as const,
    );
    return Object.fromEntries(shares.sort(([, one], [, other]) => other.runs - one.runs));
  };
  const column = (key: 'duration' | 'workKept' | 'workLost' | 'overhead' | 'submissions' | 'answers' | 'events') =>
    samples.map((sample) => sample[key]);
  const mean = (values: readonly number[]) => sum(values) / samples.length;
  const durationOf = (some: readonly Sample[]) => distributionOf(some.map(({ duration }) => duration));

  const successes = samples.filter(hasSucceeded);
  const busy = { useful: mean(column('workKept')), lost: mean(column('workLost')), overhead: mean(column('overhead')) };
  const ends = END_CAUSES.map((cause) => [cause, mean(samples.map(({ ends }) => ends[cause] ?? 0))] as const);
  const broken = sharesBy(({ violation }) => (violation ? [violation.invariant] : []));
  return {
    states: { succeeded: shareOf(successes), ...sharesBy(({ state }) => [state]) },
    causes: sharesBy(({ cause }) => [cause]),
    escalations: sharesBy(({ escalations }) => escalations),
    personNeeded: shareOf(samples.filter(({ escalations }) => escalations.length > 0)),
    duration: durationOf(samples.filter(({ hasEnded }) => hasEnded)),
    timeToSuccess: durationOf(successes),
    workLost: distributionOf(column('workLost')),
    submissions: distributionOf(column('submissions')),
    answers: distributionOf(column('answers')),
    useful: ratioOf(column('workKept'), column('duration')),
    timeSpent: { ...busy, waiting: Math.max(0, mean(column('duration')) - sum(Object.values(busy))) },
    ends: Object.fromEntries(ends.filter(([, each]) => each > 0).sort(([, one], [, other]) => other - one)),
    events: sum(column('events')),
    violations: Object.fromEntries(Object.entries(broken).map(([name, { runs }]) => [name, runs])),
    failures: firstFew(samples.flatMap(({ seed, violation }) => (violation ? [{ seed, ...violation }] : []))),
  };
}

export function differenceOf(samples: readonly Sample[], base: readonly Sample[]): Difference {
  const pairs = samples.map((sample, run) => [sample, base[run] as Sample] as const);
  const where = (here: boolean, there: boolean) =>
    pairs.filter(([one, other]) => hasSucceeded(one) === here && hasSucceeded(other) === there);
  return {
    succeeded: changeOfShare(where(true, false).length, where(false, true).length, pairs.length),
    timeToSuccess: meanOf(where(true, true).map(([one, other]) => one.duration - other.duration)),
  };
}
