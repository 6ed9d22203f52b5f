import { next } from '../../../src/core/next/next.js';
import {
  adding,
  altering,
  always,
  CHOSEN,
  complaintsOf,
  isRunning,
  lost,
  RUNNING,
  rule,
  withNext,
  withRequest,
} from './complaints.js';

const AUTHORIZE = { kind: 'authorize', submission: 2, triggerKey: 'whim' };
const OPEN = { kind: 'open', submission: 1, ref: '1' };
const FAIL = { kind: 'outcome', outcome: 'failed', cause: 'failed' };
const hasOutcome = (job) => job.outcome !== undefined;
const isRecovering = (job) => job.recoveryHold !== undefined;
/** The job has its outcome, and cannot settle yet. */
const ENDED = [lost('start'), 'job: { runs: 20s }'];
const HELD_FOR_A_PERSON = [rule('failed', 'hold'), RUNNING, 'end: failed'];
const HALF_A_REQUEUE = [RUNNING, 'fault: { call: requeue, part: 2, is: request-lost }', 'requeue'];

const LIFT = {
  kind: 'release-hold',
  op: 'release',
  instance: 1,
  call: 2,
  ref: '1',
  deadline: 60_000,
  expires: 120_000,
};
/** Lifts a hold from the object once it has been seen there, and never puts it back. */
const liftingHold = withNext((job, discovery, now) => {
  const steps = next(job, discovery, now);
  if (discovery.objects[0]?.holdInstance === 1) return steps.toSpliced(-1, 0, LIFT);
  return steps.filter((step) => step.kind !== 'place-hold' || step.call === 1);
});
const choosingTheLatest = withNext((job, { objects, findAt }, now) =>
  next(job, { objects: job.latest?.canonical ? objects : objects.filter(({ attempt }) => attempt > 1), findAt }, now),
);

export const SAFETY = [
  ...complaintsOf(
    'single-canonical',
    ['already had object 1', 'recanonicalize', 'fault: { call: start, is: request-late, by: 25s }'],
    ['came of an earlier attempt', choosingTheLatest, 'fault: { call: start, is: reply-lost }'],
    ['for submission 2, which is closed', altering('canonical', { submission: 2 })],
  ),
  ...complaintsOf(
    'only-canonical-runs',
    ['object 1, which is not the canonical object', 'open-before-canonical'],
    ['left its gate with no canonical decision', undefined, 'until: { lands: start }', 'admin-open'],
    ['left its gate with no opening decision', undefined, CHOSEN, 'admin-open'],
  ),
  ...complaintsOf('single-execution', [
    'runs objects 1 and 2 at once',
    undefined,
    'fault: { call: start, is: request-late, by: 85s }',
    'until: { lands: open }',
    'crash',
    'wait: 90s',
    'admin-open',
    'wait: 2m',
  ]),
  ...complaintsOf('single-checkpoint-writer', [
    'both write the shared checkpoint',
    'skip-cessation',
    'job: { rules: [{ on: node-loss, do: resubmit }], checkpoint: shared }',
    'world: { nodeTimeout: 4m }',
    RUNNING,
    'lose-node',
  ]),
  ...complaintsOf('single-checkpoint-writer', [
    'superseded while the process of object 1 still runs on n1',
    (core) => ({
      ...core,
      resumeOperation: (operation, result, now) =>
        core.resumeOperation(operation, result.kind === 'answered' ? { ...result, ceased: true } : result, now),
    }),
    'job: { runs: 10h, checkpoint: shared }',
    RUNNING,
    'lose-node',
    'until: { settled: true }',
    'submit: { spec: successor, background: true }',
  ]),
  ...complaintsOf('healthy-run-spared', [
    'was not fenced',
    // The second execution is stopped at once, as if the window of the first one's node still ran.
    adding((_, { objects }) => objects.some(({ cause, restarts }) => cause === 'node-loss' && restarts > 0), {
      kind: 'stop',
      ref: '1',
      detail: 'fenced',
    }),
    'job: { runs: 1h }',
    ...[RUNNING, 'lose-node', 'wait: 1m', 'crash', 'restore-node', 'scheduler-requeue', 'until: { executions: 2 }'],
    ...['wait: 5m', 'lose-node', 'wait: 35s', 'restart', 'wait: 30s', 'restore-node'],
  ]),
  ...complaintsOf(
    'no-restore-racing-requeue',
    ['A restore of object 1 was asked for while a requeue', 'restore-ignores-requeue', ...HALF_A_REQUEUE],
    [
      'A requeue of object 1 was asked for while a restore',
      'requeue-ignores-restore',
      CHOSEN,
      'set-requeue-bit',
      lost('restore'),
      'requeue',
    ],
    [
      'between the first two parts of the requeue',
      undefined,
      RUNNING,
      'fault: { call: restore, is: request-late, by: 2m }',
      'set-requeue-bit',
      'wait: 100s',
      'fault: { call: requeue, part: 2, is: request-late, by: 1m }',
      'requeue',
    ],
  ),
  ...complaintsOf(
    'restore-on-fresh-find',
    ['when a requeue could land', 'restore-ignores-requeue', RUNNING, 'requeue', 'set-requeue-bit'],
    ['when a restore could land', 'restore-ignores-restore', RUNNING, 'set-requeue-bit', lost('restore')],
  ),
  ...complaintsOf(
    'gate-waits',
    [
      'while a requeue could revive object 1',
      'open-ignores-requeue-expiry',
      rule('timeout', 'resubmit'),
      ...HALF_A_REQUEUE,
      'until: { call: requeue, part: 2 }',
      'end: timeout',
    ],
    [
      'object 1, of submission 1, was still gated',
      'open-ignores-earlier-submission',
      'until: { commit: authorize }',
      'abandon',
      lost('stop'),
    ],
  ),
  ...complaintsOf(
    'times-true',
    ['was taken to show how things stood', 'find-time-at-reply'],
    ['after its deadline', 'send-after-deadline', 'until: { commit: attempt }', 'pause: 40s'],
  ),
  ...complaintsOf(
    'intent-before-call',
    ['start call was sent', 'call-before-commit'],
    ['open call was sent', 'call-after-unknown-commit', 'fault: { commit: opening, is: request-lost }'],
    ['hold call was sent', 'call-after-unknown-commit', 'hold', 'fault: { commit: hold-call, is: request-lost }'],
    [
      'requeue call was sent',
      'call-after-unknown-commit',
      RUNNING,
      'fault: { commit: requeue-call, is: request-lost }',
      'requeue',
    ],
    [
      'restore call was sent',
      'call-after-unknown-commit',
      RUNNING,
      'fault: { commit: restore-call, is: request-lost }',
      'set-requeue-bit',
    ],
  ),
  ...complaintsOf(
    'hold-order',
    [
      'while a hold call of hold 1 could land',
      'hold-ignores-earlier-instance',
      'hold',
      lost('hold'),
      'until: { call: hold }',
      'release',
      'hold',
    ],
    [
      'while a release call of hold 1 could land',
      'release-ignores-release',
      'hold',
      'until: { commit: hold-call }',
      'release',
      lost('release'),
    ],
    ['landed on object 1 after hold 2 was placed', 'hold-before-release', 'hold', CHOSEN, 'release', 'hold'],
  ),
  ...complaintsOf(
    'hold-respected',
    ['without hold 1 on it', 'open-ignores-hold', 'hold'],
    ['was opened under a recovery hold', adding(isRecovering, OPEN), ...HELD_FOR_A_PERSON],
    ['was authorized under a recovery hold', adding(isRecovering, AUTHORIZE), ...HELD_FOR_A_PERSON],
    ['began to run although hold 1 is in force', liftingHold, 'hold'],
  ),
  ...complaintsOf(
    'cancel-final',
    ['authorize decision', 'authorize-after-cancel', 'cancel'],
    ['attempt decision', 'start-after-cancel', 'until: { commit: attempt }', lost('start'), 'cancel'],
    ['opening decision', 'open-after-cancel', 'until: { commit: authorize }', lost('stop-job'), 'cancel'],
  ),
  ...complaintsOf(
    'outcome-final',
    ['authorize decision was committed after the job had succeeded', adding(hasOutcome, AUTHORIZE), ...ENDED],
    [
      'attempt decision was committed after',
      adding(hasOutcome, { kind: 'start', submission: 1, attempt: 3 }),
      ...ENDED,
    ],
    ['opening decision was committed after', adding(hasOutcome, OPEN), ...ENDED],
    ['had ended as succeeded, and then failed', adding(hasOutcome, FAIL), ...ENDED],
    ['had ended as cancelled, and now is', undefined, RUNNING, 'crash', 'cancel', 'forget-commit'],
  ),
  ...complaintsOf(
    'outcome-true',
    ['1 of 3 attempts were refused', 'one-refusal-fails', lost('start'), 'fault: { call: start, is: refused }'],
    ['no execution of object 1 ended so', 'lost-is-success', RUNNING, 'end: node-loss', 'purge'],
    ['rule 1 covers that and has budget left', adding(isRunning, FAIL), rule('failed', 'resubmit')],
    ['when an execution completes, and only then', altering('outcome', { outcome: 'failed' })],
    ['that is no reason to fail', altering('outcome', { outcome: 'failed', cause: 'lost' })],
    ['there is no canonical object', adding(always, FAIL)],
    ["the kill was the fence's", altering('outcome', { cause: 'killed' }), 'job: { runs: 1h }', RUNNING, 'lose-node'],
  ),
  ...complaintsOf(
    'healthy-run-spared',
    ['A stop was sent by supervisor 1 to object 1', adding(isRunning, { kind: 'stop', ref: '1', detail: 'fenced' })],
    ['though it wants to run', adding(isRunning, { kind: 'stop-job' })],
  ),
  ...complaintsOf(
    'budget-respected',
    ['more than 3 attempts', 'retries-unbounded', 'fault: { call: start, is: request-lost, times: 3 }'],
    ['answers the trigger first a second time', 'decision-recommitted', 'world: { supervisors: 2, leases: false }'],
    ['Submission 3 is firing 2 of rule 1', 'budget-off-by-one', rule('completed', 'resubmit')],
    [
      'The recovery hold is firing 2 of rule 1',
      'budget-off-by-one',
      ...HELD_FOR_A_PERSON,
      'until: { state: held }',
      'resubmit',
      RUNNING,
      'end: failed',
    ],
    [
      'which is not the rule for timeout',
      adding(isRunning, { ...AUTHORIZE, rule: 0, cause: 'timeout' }),
      rule('failed', 'resubmit'),
    ],
    ['answers neither a rule nor a person', adding(isRunning, AUTHORIZE)],
  ),
  ...complaintsOf(
    'foreign-untouched',
    ['was made canonical, and it is not ours', 'foreign-is-ours', 'foreign-object'],
    [
      'The stop call was aimed at object 1',
      adding(always, { kind: 'stop', ref: '1', detail: 'retired' }),
      'foreign-object',
    ],
  ),
  ...complaintsOf(
    'fenced-decisions',
    ['landed on revision 1, but was made on revision 0', 'decision-recommitted', 'until: { call: find }', 'hold'],
    ['without carrying its lease', 'commit-without-lease'],
    [
      'while supervisor 2 held the lease',
      withRequest((request) => (request.kind === 'commit' ? { ...request, lease: undefined } : request)),
      'world: { supervisors: 2 }',
      'until: { call: find }',
      'pause: 2m',
      'until: { call: read }',
      'crash: { supervisor: 2, for: 5m }',
    ],
  ),
];
