import { next, nextWith, stepRules } from '../../../src/core/next/next.js';
import { ask } from '../../../src/core/next/turn.js';
import { chainOf, itemsOf } from '../../../src/core/record/collections.js';
import {
  adding,
  altering,
  CHOSEN,
  complaintsOf,
  isRunning,
  lost,
  RUNNING,
  rule,
  seeing,
  withNext,
  without,
} from './complaints.js';

const QUEUED = ['until: { lands: open }', 'wait: 5s'];
const FAILS = [RUNNING, 'end: failed'];
const BACKS_OFF = 'job: { rules: [{ on: failed, do: resubmit, after: 2m }] }';
const WAITS_FOR_PROOF = [
  'job: { runs: 2h, checkpoint: shared, rules: [{ on: node-loss, do: resubmit }] }',
  RUNNING,
  'lose-node',
];
const BUSY = 'fault: { call: start, is: busy, times: 3 }';
const SHUT_GATE = 'fault: { call: open, is: refused, times: 12 }';

const withLatest = (change) => seeing((job) => job.latest && { latest: { ...job.latest, ...change(job.latest) } });
const withHeader = (changes) => seeing(({ header }) => ({ header: { ...header, ...changes } }));
const withRules = (changes) =>
  seeing(({ header }) => ({
    header: { ...header, plan: { ...header.plan, rules: header.plan.rules.map((each) => ({ ...each, ...changes })) } },
  }));
const escalating = (escalation, subject) =>
  adding((job, discovery) => isRunning(job, discovery) && job.escalations.length === 0, {
    kind: 'escalate',
    escalation,
    subject,
    detail: 'look',
  });
const observingTwice = withNext(
  nextWith({
    observe(turn) {
      stepRules.observe(turn);
      for (const step of [...turn.steps]) ask(turn, step);
    },
  }),
);

const swappingTheFirstTwo = withNext((...given) => {
  const [first, second, ...rest] = next(...given);
  return second?.kind === 'canonical' ? [second, first, ...rest] : next(...given);
});
const tellingNewestFirst = (core) => ({
  ...core,
  resumePass(pass, result, ...rest) {
    const undelivered = result.job && chainOf(itemsOf(result.job.undelivered).reverse());
    return core.resumePass(pass, undelivered ? { ...result, job: { ...result.job, undelivered } } : result, ...rest);
  },
});

export const DUE = [
  ...complaintsOf(
    'back-off-respected',
    ['A rule resubmitted the job at', withRules({ after: 0 }), BACKS_OFF, ...FAILS],
    ['A busy scheduler was asked again', withLatest(() => ({ retryAt: undefined })), BUSY],
    ['A gate that stays shut was tried again', withLatest(() => ({ openAgainAt: undefined })), SHUT_GATE],
    ['asked about cessation again', 'cease-without-interval', ...WAITS_FOR_PROOF],
  ),
  ...complaintsOf(
    'steps-on-time',
    ['object 1 is to be observed: the record has no sighting', without('observe')],
    [
      'its node is still lost after the node-loss window',
      withHeader({ nodeLossWindow: 400_000 }),
      RUNNING,
      'lose-node',
    ],
    ['submission 1 is to be authorized', without('authorize')],
    ['by failed calls for a resubmission', withRules({ after: 180_000 }), BACKS_OFF, ...FAILS],
    ['an attempt is to be made', withLatest(({ retryAt }) => ({ retryAt: retryAt && retryAt + 15_000 })), BUSY],
    ['object 1 is to be made canonical', without('canonical')],
    ['object 1 is to be opened', without('open')],
    ['is to be retired', 'never-retire', 'fault: { call: start, is: request-late, by: 25s }'],
    ['object 1 is to be stopped, as fenced', without('stop'), RUNNING, 'lose-node'],
    ['the cancelled job is to be swept', without('stopJob'), RUNNING, 'cancel'],
    ['calls for a hold for a person', without('placeRecoveryHold'), rule('failed', 'hold'), ...FAILS],
    ['hold 1 is to be put on object 1', without('placeBackendHold'), ...QUEUED, 'hold'],
    ['the hold on object 1 is to be released', 'never-release', CHOSEN, 'hold', 'wait: 20s', 'release'],
    ['object 1 is to be requeued', without('requeue'), RUNNING, 'requeue'],
    ['the requeue bit of object 1 is to be cleared', 'never-restore', RUNNING, 'set-requeue-bit'],
    ['time to ask whether object 1 has ceased', without('cease'), ...WAITS_FOR_PROOF],
    ['object 1 is to be recorded as gone', without('verifiedStopped'), RUNNING, 'end: lost', 'cancel'],
    ['by completed calls for an outcome', without('outcome')],
    ['every attempt was refused', without('outcome'), 'fault: { call: start, is: refused }'],
    ['the job is to settle', without('settle')],
  ),
  ...complaintsOf(
    'steps-justified',
    ['the sighting adds nothing to the record', observingTwice],
    ['The canonical step was asked for before the observe step', swappingTheFirstTwo],
    [
      'is to be stopped as fenced, which it is not',
      altering('stop', { detail: 'fenced' }),
      RUNNING,
      'slow-stop: 1m',
      'cancel',
    ],
    ['when nothing falls due', altering('wait', { wake: 5000 })],
    ['A settled job is given steps', seeing(() => ({ settled: false }))],
    ['although an administrator holds it', 'open-ignores-admin-hold', 'until: { lands: start }', 'admin-hold'],
    ['although it is canonical, and was never seen to end', adding(isRunning, { kind: 'retire', ref: '1' })],
    ['A stop was sent to object 1, which is neither', adding(isRunning, { kind: 'stop', ref: '1', detail: 'retired' })],
    ['swept a job that is not cancelled', adding(isRunning, { kind: 'stop-job' })],
    ['though no hold waits for that', adding(isRunning, { kind: 'cease', ref: '1' })],
    ['calls for a hold until its process has ceased', 'skip-cessation', ...WAITS_FOR_PROOF],
    ["although no person's request for one is left", seeing(() => ({ requeueIntent: '1' }))],
    [
      'although an attempt is unresolved',
      'settle-ignores-unresolved',
      lost('start'),
      'until: { call: start }',
      'cancel',
    ],
  ),
  ...complaintsOf(
    'escalations-true',
    [
      'which is older',
      tellingNewestFirst,
      'fault: { call: notify, is: refused, times: 2 }',
      'foreign-object',
      'foreign-object',
    ],
    ['has a gap in it', altering('escalate', { detail: 'object undefined is not ours' }), 'foreign-object'],
    ['was raised a second time', seeing(() => ({ escalations: [] })), 'foreign-object'],
    ['about object 1 was raised with nothing to call for it', escalating('admin-hold', 'object 1')],
    [
      'with nothing to call for it',
      withHeader({ unresolvedAge: 100_000 }),
      'fault: { call: start, is: request-lost, times: 3 }',
    ],
    [
      'does not mention "resubmit"',
      altering('escalate', { detail: 'the execution ended by failed, and rule 1 says to hold' }),
      rule('failed', 'hold'),
      ...FAILS,
    ],
    [
      'is recorded as delivered',
      (core) => ({
        ...core,
        resumePass(pass, result, ...rest) {
          const told = result.job?.escalations[0]?.escalation;
          const seen = told ? { ...result, job: { ...result.job, undelivered: { first: told } } } : result;
          return core.resumePass(pass, seen, ...rest);
        },
      }),
      'foreign-object',
    ],
  ),
  ...complaintsOf(
    'escalations-on-time',
    ['nobody was told of foreign-object about object 1', 'never-escalate', 'foreign-object'],
    ['nobody was told of hold-overdue about hold 1', 'never-escalate', 'hold: { for: 1m }'],
    ['nobody was told of hold-refused about hold 1', 'never-escalate', RUNNING, 'hold'],
    ['nobody was told of unexpected-restart', 'never-escalate', RUNNING, 'scheduler-requeue'],
    ['nobody was told of cleanup-overdue', 'never-escalate', RUNNING, 'slow-stop: 1h', 'cancel'],
    [
      'a pass asked for its calls again, and nobody was told of cleanup-overdue',
      'never-escalate',
      'fault: { call: stop-job, is: refused, for: 40m }',
      'cancel',
    ],
    [
      'The job settled, and nobody was told of foreign-object',
      'never-escalate',
      RUNNING,
      'end: failed',
      'foreign-object',
    ],
  ),
];
