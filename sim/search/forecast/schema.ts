import { z } from 'zod';
import { JOB_FILE_FIELDS } from '../../../src/cli/submit/job-file.js';
import { speller } from '../../../src/core/words.js';
import { mapping, text, whole, withShortForm } from '../../../src/text/fields.js';
import { POLICY_FIELDS } from '../../../src/text/policy.js';
import { MOST_FORECAST_NODES } from '../../story/forecast-plan.js';
import { CONDITION_FIELDS, positive, SOURCE_FIELDS, WORK_FIELDS } from '../../story/format/forecast-words.js';
import { scenarioJsonSchema } from '../../story/format/schema.js';
import { prose, WORLD_FIELDS } from '../../story/format/story.js';

const FOR_STORIES =
  'is for stories, and a forecast cannot play it; use dispatch-sim run, fuzz or check, or take it out';

function onlyInStories(keys: () => readonly string[]): (key: string) => string | undefined {
  return (key) => speller(keys())(key) && FOR_STORIES;
}

const { stack: _stack, site: _site, others: _others, ...OF_THE_MACHINES } = WORLD_FIELDS;
const { submitted: _submitted, breaking: _breaking, ...WORLD } = OF_THE_MACHINES;

const JOB = {
  runs: positive.optional(),
  nodes: whole(1, MOST_FORECAST_NODES).optional(),
  ...WORK_FIELDS,
  ...POLICY_FIELDS,
};

const AROUND_THE_JOB = {
  name: prose.optional(),
  about: prose.optional(),
  world: mapping(
    WORLD,
    undefined,
    onlyInStories(() => Object.keys(WORLD_FIELDS)),
  ).optional(),
  ...CONDITION_FIELDS,
};

const storyWords = onlyInStories(() => Object.keys(scenarioJsonSchema().properties ?? {}));
const underJob = speller(Object.keys(JOB));
const misplaced = (key: string) => storyWords(key) ?? (underJob(key) && 'goes under job');

/** A plan that names no file. Whether it has its `runs` is checked last. */
export const plainPlan = mapping({ ...AROUND_THE_JOB, job: mapping(JOB).optional() }, undefined, misplaced);

const OF_A_JOB_FILE = { ...JOB_FILE_FIELDS, script: JOB_FILE_FIELDS.script.optional(), ...JOB };

export const jobAlone = mapping(OF_A_JOB_FILE);

/** A job file, to which a forecast's words may have been added. */
export const jobAtTheTop = mapping({ ...OF_A_JOB_FILE, ...AROUND_THE_JOB }, undefined, storyWords);

export const forecastFile = mapping(
  {
    ...AROUND_THE_JOB,
    job: withShortForm('file', text, mapping({ ...OF_A_JOB_FILE, file: SOURCE_FIELDS.file })).optional(),
    $schema: z.unknown().optional(),
  },
  undefined,
  misplaced,
);
