import type { EndCause } from '../../src/core/objects.js';
import { DAY, type Duration, HOUR, MINUTE } from '../../src/core/time.js';
import type { JobSettings, WorldSettings } from '../world/settings.js';
import { LONGEST_STORY } from './scenario.js';

/** What happens to those who run the job, whether it is running or not. */
export const TROUBLES = ['crash', 'outage', 'store-outage'] as const;
export type Trouble = (typeof TROUBLES)[number];

export const ANSWERS = ['resubmit', 'cancel', 'nothing'] as const;

/** Only a story can use these settings of a world. */
export const STORY_SETTINGS = ['submitted', 'breaking'] as const;

/** How a job's work goes on from one execution to the next. */
export interface WorkSettings {
  readonly savesEvery?: Duration;
  readonly saveTakes?: Duration;
  readonly savesOn?: readonly EndCause[];
  readonly restartTakes?: Duration;
  readonly timeLimit?: Duration;
  readonly exitCode?: number;
}

/** Here `runs` is all of the work, over however many executions. */
export interface ForecastJob extends JobSettings, WorkSettings {
  readonly runs: Duration;
}

/** What befalls a job, and what is done about it. */
export interface Conditions {
  /** The mean time between two of a kind. */
  readonly every?: { readonly [Kind in EndCause | Trouble]?: Duration };
  readonly lasts?: { readonly [Kind in 'node-loss' | Trouble]?: Duration };
  readonly person?: { readonly answersIn?: Duration; readonly does?: (typeof ANSWERS)[number] };
  readonly giveUpAfter?: Duration;
}

/** What a forecast file says, with durations in milliseconds. */
export interface ForecastPlan extends Conditions {
  readonly name?: string;
  readonly about?: string;
  readonly job: ForecastJob;
  readonly world?: Partial<Omit<WorldSettings, (typeof STORY_SETTINGS)[number]>>;
}

export function hasRates({ every = {} }: Conditions): boolean {
  return Object.values(every).some((mean) => mean !== undefined);
}

export const FORECAST_DEFAULTS = {
  lasts: { 'node-loss': DAY, crash: 10 * MINUTE, outage: 30 * MINUTE, 'store-outage': 30 * MINUTE },
  person: { answersIn: 4 * HOUR, does: 'resubmit' },
  giveUpAfter: LONGEST_STORY,
} as const satisfies Conditions;

export const MOST_FORECAST_NODES = 1_000_000;
