import { z } from 'zod';
import { END_CAUSES } from '../../../src/core/objects.js';
import { type Duration, formatDuration } from '../../../src/core/time.js';
import { speller } from '../../../src/core/words.js';
import { duration, list, mapping, text, word } from '../../../src/text/fields.js';
import { endCause, exitCode, optional, optionalDuration } from '../../../src/text/policy.js';
import { ANSWERS, type Conditions, FORECAST_DEFAULTS, type WorkSettings } from '../forecast-plan.js';
import type { FieldsOf } from './expectation.js';

// The words that only a forecast plays. The schema has them beside a story's, and a story's reader refuses them.

export const positive = duration.refine((length) => length > 0, 'must be longer than 0s');

export const WORK_FIELDS = {
  savesEvery: optional(positive, 'In a forecast: the work between two saves. Without it, each execution starts over.'),
  saveTakes: optionalDuration('In a forecast: how long the work stands still for each save.', 0),
  savesOn: optional(list(endCause), 'In a forecast: the causes of which the job is warned in time to save.'),
  restartTakes: optionalDuration('In a forecast: how long each execution but the first takes to get to work.', 0),
  timeLimit: optional(positive, 'In a forecast: an execution ends as timeout after this long.'),
  exitCode: optional(exitCode, 'In a forecast: the exit code of an execution that ends as failed.', 1),
} satisfies FieldsOf<WorkSettings>;

/** These take a job, or its nodes and its time limit, from what `dispatch` would be given. */
export const SOURCE_FIELDS = {
  file: optional(text.trim(), 'In a forecast: a job file of dispatch, on top of which the other keys go.'),
  script: optional(text, "In a forecast: a batch script's path or text, as in a job file."),
  sbatch: optional(z.unknown(), "In a forecast: sbatch's options, as in a job file."),
};

const between = (what: string) => optional(positive, `The mean time between ${what}.`);
const lasting = (what: string, fallback: Duration) => optionalDuration(`How long ${what}.`, fallback);
const { lasts, person, giveUpAfter } = FORECAST_DEFAULTS;

const OF_CAUSES = Object.fromEntries(
  END_CAUSES.map((cause) => [cause, between(`ends as ${cause}, counted in running time`)]),
) as Record<(typeof END_CAUSES)[number], ReturnType<typeof between>>;

export const CONDITION_FIELDS = {
  every: optional(
    mapping({
      ...OF_CAUSES,
      'node-loss': between('deaths of each node of the job, counted in running time'),
      crash: between('crashes of each supervisor'),
      outage: between('outages of the scheduler'),
      'store-outage': between('outages of the store'),
    }),
    'In a forecast: how often things go wrong. The times between are exponentially distributed.',
  ),
  lasts: optional(
    mapping({
      'node-loss': lasting('a node is dead until it is repaired', lasts['node-loss']),
      crash: lasting('a supervisor is down', lasts.crash),
      outage: lasting('the scheduler does not answer', lasts.outage),
      'store-outage': lasting('the store does not answer', lasts['store-outage']),
    }),
    'In a forecast: how long each trouble lasts.',
  ),
  person: optional(
    mapping({
      answersIn: lasting('a person takes to act, once told of a hold', person.answersIn),
      does: optional(word('answer', ANSWERS), 'What they then do.', person.does),
    }),
    'In a forecast: who answers when the job is held.',
  ),
  giveUpAfter: optional(
    positive,
    'In a forecast: a run with no outcome by then is counted as unfinished.',
    formatDuration(giveUpAfter),
  ),
} satisfies FieldsOf<Conditions>;

const FOR_FORECASTS =
  'is for forecasts, and a story cannot play it; use dispatch-sim forecast or replay --forecast, or take it out';

/** For a story's `mapping`, in which these fields would mean nothing. */
export function onlyInForecasts(fields: object): (key: string) => string | undefined {
  const spell = speller(Object.keys(fields));
  return (key) => spell(key) && FOR_FORECASTS;
}
