import { z } from 'zod';
import { isMapping } from '../../../src/core/mapping.js';
import { STATES } from '../../../src/core/record/job.js';
import { DEFAULT_HOLD } from '../../../src/core/time.js';
import { quote, speller } from '../../../src/core/words.js';
import {
  duration,
  flag,
  mapping,
  needs,
  text,
  unknownKey,
  whole,
  withShortForm,
  word,
} from '../../../src/text/fields.js';
import { endCause, exitCode, optional, optionalDuration } from '../../../src/text/policy.js';
import { FOREIGN_STATES, LOOKS, LOOKS_FOR, SUBMITTED_SPECS } from '../../world/disturbance-types.js';
import { MOST_NODES, MOST_SUPERVISORS } from '../../world/settings.js';
import type { ScenarioStep } from '../scenario.js';
import { fault, until } from './calls.js';
import { expectation } from './expectation.js';
import { repeatOf, type WrittenStep } from './repeat.js';

type StepKind = ScenarioStep['kind'];

/** What follows each step's word. The step is that, with its `kind`. */
type StepSchemas = { readonly [Kind in StepKind]: z.ZodType<FieldsOfStep<ScenarioStep, Kind>> };
type FieldsOfStep<Step, Kind> = Step extends { kind: infer Own }
  ? Kind extends Own
    ? Omit<Step, 'kind'>
    : never
  : never;

function operation<Shape extends z.ZodRawShape>(shape: Shape) {
  const common = {
    refused: optional(flag, 'The operation must be refused.', false),
    because: optional(text, 'The operation must be refused, with a reason that contains this text.'),
    background: optional(flag, 'Go on without waiting for the operation, whatever comes of it.', false),
  };
  return mapping({ ...shape, ...common }, (sound: { [Key in keyof typeof common]?: unknown }, { complain }) => {
    for (const key of ['refused', 'because'] as const)
      if (sound[key] && sound.background) complain([key], 'cannot be checked of an operation in the background');
    if (sound.because !== undefined && sound.refused === false) complain(['because'], 'cannot go with refused: false');
  });
}

const plainOperation = operation({});
const spec = word('spec', SUBMITTED_SPECS);
const outcome = word('outcome', ['succeeded', 'failed']);
const look = word('look', LOOKS);
const nothing = mapping({});
const lasting = duration.transform((length) => ({ for: length }));
const length = duration.describe('How long it lasts.');
const supervisor = optional(whole(1, MOST_SUPERVISORS), 'Which supervisor.', 1);

export const STEP_SCHEMAS: StepSchemas = {
  wait: lasting.describe('Let this much time pass.'),
  until: until.describe('Let the world run until an expectation holds, or until an event.'),
  expect: expectation.transform((expect) => ({ expect })).describe('Check as of now, by a look that disturbs nothing.'),
  fault: fault.describe('Arm a fault for the next matching requests.'),

  cancel: plainOperation.describe('A person cancels the job.'),
  hold: withShortForm(
    'for',
    duration,
    operation({ for: optionalDuration("The hold's deadline.", DEFAULT_HOLD) }),
  ).describe('A person holds the job.'),
  release: plainOperation.describe('A person ends their hold.'),
  requeue: operation({ force: optional(flag, 'Requeue despite a shared checkpoint.', false) }).describe(
    'A person asks for a new execution of the same object.',
  ),
  resubmit: plainOperation.describe('A person ends a recovery hold with a new submission.'),
  abandon: plainOperation.describe('A person closes a submission that has no canonical object.'),
  conclude: withShortForm('outcome', outcome, operation({ outcome: outcome.describe('How the job ended.') })).describe(
    'A person states the outcome of a job that is held as lost.',
  ),
  submit: withShortForm(
    'spec',
    spec,
    operation({
      spec: optional(
        spec,
        "The job's own, another under its id, its own for another cluster, that of a job to supersede it, or another such.",
        'same',
      ),
    }),
  ).describe('A person submits a spec. A successor is recorded, and not run.'),
  'emergency-stop': plainOperation.describe('A person stops every object of the job, and records nothing.'),

  end: withShortForm(
    'cause',
    endCause,
    mapping(
      {
        cause: endCause.describe('Why it ends.'),
        exitCode: optional(exitCode, "The process's exit code."),
        listed: optional(flag, 'A lost object does not vanish, and is listed with that cause.', false),
      },
      (sound, { given, complain }) => {
        if (given('listed') && sound.cause !== undefined && sound.cause !== 'lost')
          complain(['listed'], 'is only for the cause lost');
      },
    ),
  ).describe('The running execution ends. With killed, an object that is waiting does too.'),
  'lose-node': mapping({
    node: optional(whole(1, MOST_NODES), 'Which of its nodes. The first runs the script.', 1),
    dead: optional(flag, 'The node dies, and the process with it.', false),
  }).describe("The running object's node is cut off, with its process alive."),
  'restore-node': mapping({
    lingers: optional(flag, 'A zombie on it takes all of killWait to die.', false),
  }).describe('The lost node comes back.'),
  'power-off-node': nothing.describe('The lost node is proven dead.'),
  'admin-hold': nothing.describe('An administrator holds the live object.'),
  'admin-release': nothing.describe('An administrator lifts that hold.'),
  'set-requeue-bit': nothing.describe("Someone else sets the live object's requeue bit."),
  'foreign-object': mapping({
    state: optional(word('state', FOREIGN_STATES), 'The state in which it stays.', 'running'),
    meddled: optional(flag, 'It has an admin hold, a set requeue bit and a restart.', false),
  }).describe("Someone else submits an object with the job's name."),
  purge: nothing.describe('The scheduler drops its ended objects now.'),
  'scheduler-requeue': nothing.describe('The scheduler restarts the running object, whatever its requeue bit.'),
  'self-requeue': mapping({
    stalls: optional(flag, 'It has set its requeue bit, and gone no further.', false),
  }).describe('The running job requeues itself, and leaves its requeue bit set.'),
  'user-hold': nothing.describe('The owner holds the queued object in the scheduler, which closes its gate.'),
  'user-release': nothing.describe('The owner lifts that hold.'),
  block: nothing.describe('The scheduler finds that it can never start the waiting object.'),
  unblock: nothing.describe('A person mends that.'),
  'slow-stop': lasting.describe('The running or stopping object takes this much longer to stop.'),
  outage: mapping({ of: word('service', ['scheduler', 'store']).describe('What is out.'), for: length }).describe(
    'From now, every call to the scheduler or the store is lost.',
  ),

  crash: mapping({ for: optional(duration, 'It restarts by itself after this long.'), supervisor }).describe(
    'A supervisor dies. Its requests in flight go on.',
  ),
  restart: mapping({ supervisor }).describe('A supervisor that crashed starts afresh.'),
  pause: withShortForm('for', duration, mapping({ for: length, supervisor })).describe(
    'A supervisor freezes, and then carries on where it was.',
  ),

  'admin-open': nothing.describe('Breaks an assumption: an administrator opens the gate of the newest gated object.'),
  'forget-submit': nothing.describe(
    'Breaks an assumption: the scheduler forgets its newest object and reuses its ref.',
  ),
  'forget-commit': withShortForm('facts', whole(1), mapping({ facts: optional(whole(1), 'How many.', 1) })).describe(
    'Breaks an assumption: the store forgets the last facts that it acknowledged.',
  ),
  'detach-process': nothing.describe('Breaks an assumption: the running process will outlive its object.'),

  'turn-to': withShortForm('job', text, mapping({ job: text.describe("The job's id.") })).describe(
    'On a stack: the steps that follow, and the final expect, speak of this job.',
  ),
  look: withShortForm(
    'with',
    look,
    mapping({
      with: look.describe('How they look.'),
      state: optional(word('state', STATES), 'A list keeps only the jobs in this state.'),
      settled: optional(flag, 'A list has settled jobs too.', false),
      store: optional(flag, 'They have the store, and not only the scheduler.', true),
      for: optionalDuration('They give up after this long.', LOOKS_FOR),
    }),
  ).describe('On a stack: a person looks, and what they are shown is checked.'),
  'shut-down': mapping({
    for: optional(duration, 'It restarts by itself this long after it has ended.'),
    supervisor,
  }).describe('On a stack: a supervisor is told to stop.'),
  'wrong-cluster': withShortForm('for', duration, mapping({ for: length, supervisor })).describe(
    'On a stack: a supervisor restarts, and it and every process that starts meanwhile reach another cluster.',
  ),
  signal: nothing.describe("On a stack: the backend's watch sends something, though nothing has changed."),
  mishap: withShortForm('name', text, mapping({ name: text.describe('Which one.') })).describe(
    "On a stack: one of that stack's own mishaps.",
  ),
};

export const STEP_KINDS = Object.keys(STEP_SCHEMAS) as readonly StepKind[];
const STEP_WORDS = [...STEP_KINDS, 'repeat'] as const;
const kindOf = speller(STEP_WORDS);

/** A step's word picks its schema. A union would try them all, and could not say which one was meant. */
export const step: z.ZodType<WrittenStep> = z.unknown().transform((written, context): WrittenStep => {
  const entries =
    typeof written === 'string' ? [[written, null] as const] : isMapping(written) ? Object.entries(written) : [];
  if (entries.length === 0) context.addIssue(needs('a step, such as cancel or wait: 90s')({ input: written }));
  let read: WrittenStep | undefined;
  for (const [index, [name, fields]] of entries.entries()) {
    const kind = kindOf(name);
    const complain = (message: string) =>
      context.addIssue({ code: 'unrecognized_keys', keys: [name], message, input: undefined });
    if (index > 0) {
      complain(`${quote(name)} shares a step with another word; start it with "- ", or indent it under that word`);
    } else if (kind === undefined) {
      complain(unknownKey('step', name, STEP_WORDS));
    } else {
      const { data, error } = (kind === 'repeat' ? repeat : STEP_SCHEMAS[kind]).safeParse(fields);
      for (const issue of error?.issues ?? []) context.addIssue({ ...issue, path: [kind, ...issue.path] });
      read = { kind, ...data } as WrittenStep;
    }
  }
  return read ?? z.NEVER;
});

const repeat = repeatOf(step);
