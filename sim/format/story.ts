import { z } from 'zod';
import { InvalidSpecError } from '../../src/errors.js';
import { type CrossCheck, duration, flag, list, mapping, text, whole, word } from '../../src/input/fields.js';
import { optional, optionalDuration, POLICY_FIELDS } from '../../src/input/policy.js';
import { headerFor } from '../../src/record/header.js';
import { formatDuration, SECOND } from '../../src/time.js';
import { LONGEST_STORY, type Scenario, type ScenarioStep } from '../scenario/scenario.js';
import {
  DEFAULT_RUNS,
  type JobSettings,
  MOST_SUPERVISORS,
  WORLD_DEFAULTS,
  type WorldSettings,
} from '../world/settings.js';
import { EXPECTATION_FIELDS, type FieldsOf } from './expectation.js';

/** The names that `violates` and `mutant` may take. Users can add to them, so the format does not fix them. */
export interface Vocabulary {
  readonly invariants: readonly string[];
  readonly mutants: readonly string[];
}

const JOB_FIELDS = {
  runs: optionalDuration('How long an execution takes to complete.', DEFAULT_RUNS),
  ...POLICY_FIELDS,
} satisfies FieldsOf<JobSettings>;

const prose = z.preprocess((value) => value ?? undefined, text.optional());
const positive = duration.refine((length) => length > 0, 'must be longer than 0s');
const port = (whose: string) => optional(flag, `Whether ${whose}.`, true);

const WORLD_FIELDS = {
  supervisors: optional(whole(1, MOST_SUPERVISORS), 'How many supervise the job.', WORLD_DEFAULTS.supervisors),
  leases: port('the store gives the job to one supervisor at a time'),
  holder: port('the adapter can hold and release an object'),
  requeuer: port('the adapter can requeue an object'),
  cessation: port('the adapter can tell that a process is dead'),
  notifier: port('escalations are delivered to a person'),
  poll: optionalDuration('The longest that a supervisor sleeps.', WORLD_DEFAULTS.poll, positive),
  lease: optionalDuration('How long a lease lasts unless it is renewed.', WORLD_DEFAULTS.lease, positive),
  callBound: optionalDuration('How long after its deadline a call may still land.', WORLD_DEFAULTS.callBound),
  queueWait: optionalDuration('From eligible to running, afresh each time.', WORLD_DEFAULTS.queueWait),
  purgeAfter: optionalDuration('How long an ended object stays in Find.', WORLD_DEFAULTS.purgeAfter),
  killWait: optionalDuration('From the first stop to the end, on a healthy node.', WORLD_DEFAULTS.killWait),
  noticeAfter: optionalDuration('From the loss of a node until Find shows it.', WORLD_DEFAULTS.noticeAfter),
  nodeTimeout: optionalDuration(
    'From the loss of a node until the scheduler ends its object.',
    WORLD_DEFAULTS.nodeTimeout,
  ),
  latency: optionalDuration(
    'What a healthy request takes to land, and its reply to come back. At most 1s.',
    WORLD_DEFAULTS.latency,
    duration.refine((length) => length <= SECOND, 'must be 1s at most; for a slow call, arm a fault'),
  ),
  skew: optional(list(duration), "How far ahead each supervisor's clock is, in order."),
  personSkew: optionalDuration("How far ahead the person's clock is.", WORLD_DEFAULTS.personSkew),
} satisfies FieldsOf<WorldSettings>;

/** The whole file, around a schema for one step. */
export function storySchema(step: z.ZodType<ScenarioStep>, vocabulary?: Vocabulary): z.ZodType<Scenario> {
  const fields = {
    name: optional(prose, 'What the story shows, in one line.'),
    about: optional(prose, 'Anything more that a reader should know.'),
    job: optional(mapping(JOB_FIELDS), 'The job, which is submitted at time zero.'),
    world: optional(mapping(WORLD_FIELDS), 'The scheduler, the store and the supervisors.'),
    steps: optional(list(step), 'What happens, in order.'),
    expect: optional(mapping(EXPECTATION_FIELDS), 'Checked once nothing but idle polling remains.'),
    violates: optional(vocabulary ? word('invariant', vocabulary.invariants) : text, 'The invariant that must break.'),
    mutant: optional(vocabulary ? word('mutant', vocabulary.mutants) : text, 'A named mistake to put into the core.'),
  } satisfies FieldsOf<Scenario>;
  return mapping({ ...fields, $schema: optional(text, 'Where an editor finds this schema.') }, (sound, context) => {
    checkUnresolvedAge(sound, context);
    checkSupervisors(sound, context);
    checkLength(sound.steps ?? [], context);
  }).transform(({ $schema: _, steps = [], ...story }) => ({ ...story, steps }));
}

function checkUnresolvedAge({ job, world }: Partial<Scenario>, { complain, isWrong }: CrossCheck): void {
  const [age, bound] = [
    ['job', 'unresolvedAge'],
    ['world', 'callBound'],
  ] as const;
  if (isWrong(age) || isWrong(bound)) return;
  const { unresolvedAge } = job ?? {};
  try {
    headerFor({ id: 'job', unresolvedAge }, { callBound: world?.callBound ?? WORLD_DEFAULTS.callBound }, 0);
  } catch (error) {
    if (!(error instanceof InvalidSpecError)) throw error;
    complain(unresolvedAge === undefined ? bound : age, error.message);
  }
}

function checkSupervisors({ world, steps = [] }: Partial<Scenario>, { complain, isWrong }: CrossCheck): void {
  if (isWrong(['world', 'supervisors'])) return;
  const { supervisors = WORLD_DEFAULTS.supervisors, skew = [] } = world ?? {};
  const tooMany = (wanted: number) =>
    `there is no supervisor ${wanted} in a world of ${supervisors}; see world.supervisors`;
  if (skew.length > supervisors) complain(['world', 'skew', supervisors], tooMany(supervisors + 1));
  for (const [index, step] of steps.entries()) {
    const wanted = 'supervisor' in step ? (step.supervisor ?? 1) : 1;
    if (wanted > supervisors) complain(['steps', index, step.kind, 'supervisor'], tooMany(wanted));
  }
}

function checkLength(steps: readonly ScenarioStep[], { complain }: CrossCheck): void {
  let waited = 0;
  const index = steps.findIndex((step) => {
    if (step.kind === 'wait') waited += step.for ?? 0;
    return waited > LONGEST_STORY;
  });
  const cause = `the waits add up to more than the limit of ${formatDuration(LONGEST_STORY)}`;
  if (index >= 0) complain(['steps', index, 'wait'], cause);
}
