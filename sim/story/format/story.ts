import { z } from 'zod';
import { InvalidSpecError, messageOf } from '../../../src/core/errors.js';
import { headerFor } from '../../../src/core/record/header.js';
import { formatDuration, SECOND } from '../../../src/core/time.js';
import { type CrossCheck, duration, flag, list, mapping, needs, text, whole, word } from '../../../src/text/fields.js';
import { optional, optionalDuration, POLICY_FIELDS } from '../../../src/text/policy.js';
import { JOB_ID } from '../../drivers/machines/create.js';
import type { Vocabulary } from '../../drivers/setup/setup.js';
import { unmetNeed } from '../../drivers/setup/setup.js';
import type { StackSettings } from '../../world/settings.js';
import {
  BREACHES,
  DEFAULT_RUNS,
  type JobSettings,
  LISTING_STYLES,
  MOST_JOBS,
  MOST_NODES,
  MOST_SUPERVISORS,
  STACK_NAMES,
  WORLD_DEFAULTS,
  type WorldSettings,
} from '../../world/settings.js';
import { CLAIM_KINDS, claimsOf, hasClaim, isClaimName } from '../claims.js';
import { LONGEST_STORY, type Scenario } from '../scenario.js';
import { CLAIM_FIELDS, expectation, type FieldsOf } from './expectation.js';
import { migrated, needsOfSavedFailure } from './first-format.js';
import { CONDITION_FIELDS, onlyInForecasts, positive, SOURCE_FIELDS, WORK_FIELDS } from './forecast-words.js';
import { either } from './forms.js';
import { excessOf, type PlacedStep, unrolled, type WrittenStep } from './repeat.js';

const JOB_FIELDS = {
  runs: optionalDuration('How long an execution takes to complete.', DEFAULT_RUNS),
  nodes: optional(
    whole(1, MOST_NODES, ' (more are for dispatch-sim forecast)'),
    `How many nodes each execution has. A story has up to ${MOST_NODES}.`,
    1,
  ),
  ...POLICY_FIELDS,
} satisfies FieldsOf<JobSettings>;

const storyJob = mapping(JOB_FIELDS, undefined, onlyInForecasts({ ...WORK_FIELDS, ...SOURCE_FIELDS }));

const OWN_HINT = ' (an invariant of your own needs its setup, as in --setup setup.mjs)';

export const prose = z.preprocess((value) => value ?? undefined, text.optional());
const claimName = text.transform((name) => name.trim().toLowerCase());
const namesClaim = (written: unknown) => isClaimName(claimName.safeParse(written).data ?? '');
const port = (whose: string) => optional(flag, `Whether ${whose}.`, true);

export const WORLD_FIELDS = {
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
  reusesNodes: optional(flag, 'An execution gets the nodes of the one before it, if they are free.', false),
  newestFirst: optional(flag, 'A Find lists the newest object first.', false),
  listings: optional(word('style', LISTING_STYLES), 'How much a Find says of each object.', 'plain'),
  cluster: optional(text, 'The name of the cluster, if the backend has one.'),
  submitted: optional(flag, "Whether the job's record is there at time zero.", true),
  breaking: optional(
    word('breach', BREACHES),
    'An assumption that may break. The invariants that rest on it are not judged.',
  ),
  latency: optionalDuration(
    'What a healthy request takes to land, and its reply to come back. At most 1s.',
    WORLD_DEFAULTS.latency,
    duration.refine((length) => length <= SECOND, 'must be 1s at most; for a slow call, arm a fault'),
  ),
  skew: optional(list(duration), "How far ahead each supervisor's clock is, in order."),
  personSkew: optionalDuration("How far ahead the person's clock is.", WORLD_DEFAULTS.personSkew),
  stack: optional(
    word('stack', STACK_NAMES),
    "Play the shipped async code: on a simulated Slurm, or on a setup's stack.",
  ),
  site: optional(
    z.record(z.string(), z.union([text, z.boolean()]), { error: needs('a mapping, as in { accounting: true }') }),
    "On a stack: how its scheduler is set up, in that stack's words.",
  ),
  others: optional(
    z.record(z.string(), storyJob, {
      error: needs('a mapping from ids to jobs, as in { b: { runs: 1h } }'),
    }),
    'On a stack: more jobs, by id, which are submitted at time zero too.',
  ),
} satisfies FieldsOf<WorldSettings & StackSettings>;

/** For the steps of a scenario that was read: where each of them is written. */
export const placesOfSteps = new WeakMap<Scenario['steps'], readonly PlacedStep[]>();

/** The whole file, around a schema for one step. */
export function storySchema(step: z.ZodType<WrittenStep>, vocabulary?: Vocabulary): z.ZodType<Scenario> {
  const fields = {
    name: optional(prose, 'What the story shows, in one line.'),
    about: optional(prose, 'Anything more that a reader should know.'),
    job: optional(storyJob, 'The job, which is submitted at time zero.'),
    world: optional(mapping(WORLD_FIELDS), 'The scheduler, the store and the supervisors.'),
    steps: optional(list(step), 'What happens, in order.'),
    expect: optional(expectation, 'Checked once nothing but idle polling remains.'),
    ...CLAIM_FIELDS,
    violates: optional(
      vocabulary ? either(word('invariant', vocabulary.invariants, OWN_HINT), namesClaim, claimName) : text,
      'The invariant, or the claim, that must break.',
    ),
    mutant: optional(vocabulary ? word('mutant', vocabulary.mutants) : text, 'A named mistake to put into the core.'),
    needs: optional(list(text), "The setup's invariants that the story is about, and next if it is about the setup's."),
  } satisfies FieldsOf<Omit<Scenario, 'steps'> & { steps: WrittenStep[] }>;
  return mapping(
    { ...fields, $schema: optional(text, 'Where an editor finds this schema.') },
    ({ steps: written = [], ...sound }, context) => {
      const excess = excessOf(written);
      if (excess) context.complain(...excess);
      const steps = excess ? [] : unrolled(written);
      checkUnresolvedAge(sound, context);
      checkSupervisors(sound, steps, context);
      checkStack(sound, context);
      if (!vocabulary?.invariants.includes(sound.violates ?? '')) checkClaimNamed(sound, context);
      checkNodes(sound, steps, context);
      checkLength(steps, context);
      const unmet = vocabulary && unmetNeed(sound.needs ?? needsOfSavedFailure(sound), vocabulary);
      if (unmet) context.complain([sound.needs ? 'needs' : 'name'], unmet);
    },
    onlyInForecasts(CONDITION_FIELDS),
  ).transform(({ $schema: _, steps = [], ...story }) => {
    // A story that is too long has been refused.
    const placed = excessOf(steps) ? [] : unrolled(steps);
    const scenario = migrated({ ...story, steps: placed.map(({ step }) => step) });
    placesOfSteps.set(scenario.steps, placed);
    return scenario;
  });
}

function checkClaimNamed({ violates = '', ...story }: Partial<Scenario>, { complain, isWrong }: CrossCheck): void {
  if (!isClaimName(violates) || hasClaim(story, violates) || CLAIM_KINDS.some((kind) => isWrong([kind]))) return;
  const names = claimsOf(story).map(({ name }) => name);
  complain(['violates'], `the story has no claim ${violates}; it has ${names.join(', ') || 'none'}`);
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

function checkStack({ world = {} }: Partial<Scenario>, { complain, isWrong }: CrossCheck): void {
  const { stack, others = {}, callBound = WORLD_DEFAULTS.callBound } = world;
  for (const key of ['site', 'others'] as const)
    if (world[key] && !stack && !isWrong(['world', 'stack']))
      complain(['world', key], 'needs a stack; add stack: slurm');
  if (Object.keys(others).length >= MOST_JOBS) complain(['world', 'others'], `a world has ${MOST_JOBS} jobs at most`);
  for (const [id, job] of Object.entries(others)) {
    if (id === JOB_ID || id === 'successor') complain(['world', 'others', id], 'that id is taken; choose another');
    try {
      headerFor({ id, unresolvedAge: job.unresolvedAge }, { callBound }, 0);
    } catch (error) {
      complain(['world', 'others', id], messageOf(error));
    }
  }
}

function checkSupervisors(
  { world }: Partial<Scenario>,
  steps: readonly PlacedStep[],
  { complain, isWrong }: CrossCheck,
): void {
  if (isWrong(['world', 'supervisors'])) return;
  const { supervisors = WORLD_DEFAULTS.supervisors, skew = [] } = world ?? {};
  const tooMany = (wanted: number) =>
    `there is no supervisor ${wanted} in a world of ${supervisors}; see world.supervisors`;
  if (skew.length > supervisors) complain(['world', 'skew', supervisors], tooMany(supervisors + 1));
  for (const { step, path } of steps) {
    const wanted = 'supervisor' in step ? (step.supervisor ?? 1) : 1;
    if (wanted > supervisors) complain([...path, step.kind, 'supervisor'], tooMany(wanted));
  }
}

function checkNodes(
  { job, world }: Partial<Scenario>,
  steps: readonly PlacedStep[],
  { complain, isWrong }: CrossCheck,
): void {
  if (isWrong(['job', 'nodes']) || isWrong(['world', 'others'])) return;
  let nodes = job?.nodes ?? 1;
  for (const { step, path } of steps) {
    if (step.kind === 'turn-to') nodes = (world?.others?.[step.job] ?? job)?.nodes ?? 1;
    if (step.kind === 'lose-node' && (step.node ?? 1) > nodes)
      complain([...path, step.kind, 'node'], `there is no node ${step.node} in a job of ${nodes}; see job.nodes`);
  }
}

function checkLength(steps: readonly PlacedStep[], { complain }: CrossCheck): void {
  let waited = 0;
  const last = steps.find(({ step }) => {
    if (step.kind === 'wait') waited += step.for ?? 0;
    return waited > LONGEST_STORY;
  });
  const cause = `the waits add up to more than the limit of ${formatDuration(LONGEST_STORY)}`;
  if (last) complain([...last.path, 'wait'], cause);
}
