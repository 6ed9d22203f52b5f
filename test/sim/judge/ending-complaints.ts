import { next } from '../../../src/core/next/next.js';
import {
  adding,
  altering,
  CHOSEN,
  complaintsOf,
  isRunning,
  lost,
  RUNNING,
  repeatingSlowCalls,
  rule,
  withNext,
  without,
  withReceipt,
  withRequest,
} from './complaints.js';

const REQUEUE_IN_DOUBT = [RUNNING, lost('requeue'), 'requeue', 'until: { call: requeue }'];
const withoutNotifier = (core) => ({
  ...core,
  resumePass: (pass, ...rest) => core.resumePass({ ...pass, settings: { ...pass.settings, notifier: false } }, ...rest),
});
const withoutCancel = (core) => ({
  ...core,
  resumeOperation(operation, result, now) {
    const seen = result.kind === 'record' ? { ...result, job: { ...result.job, settled: true } } : result;
    return core.resumeOperation(operation, seen, now);
  },
});

const returningDone = (core) => ({
  ...core,
  resumeOperation: (operation) => ({ ...operation, request: { kind: 'exit', value: { kind: 'done' } } }),
});

export const ENDING = [
  ...complaintsOf(
    'settled-is-quiet',
    ['settled before it had ended', adding(isRunning, { kind: 'settle' })],
    ['while a requeue could revive object 1', 'settle-ignores-requeue', ...REQUEUE_IN_DOUBT, 'end: completed'],
    ['with no sweep since its last requeue', 'settle-after-failed-sweep', 'cancel', lost('stop-job')],
    ['while object 1 is stopping', 'settle-ignores-live', RUNNING, 'cancel'],
    [
      'while a start was on its way',
      'settle-ignores-unresolved',
      'until: { commit: attempt }',
      'fault: { call: start, is: request-late, by: 25s }',
      'cancel',
    ],
    ['came after the job had settled', undefined, 'until: { commit: settled }', 'crash', 'forget-commit'],
    [
      'has settled, but object 1 is queued',
      undefined,
      RUNNING,
      'fault: { call: requeue, part: 2, is: request-late, by: 3m }',
      'requeue',
      'until: { call: requeue, part: 2 }',
      'end: failed',
    ],
  ),
  ...complaintsOf(
    'receipts-true',
    [
      'returned as done, and was committed 2 times',
      'operation-reapplied',
      RUNNING,
      'fault: { commit: requeue-intent, is: reply-lost }',
      'requeue',
    ],
    [
      'returned as refused, and was committed 1 times',
      'operation-reapplied',
      'fault: { commit: hold-placed, is: reply-lost }',
      'hold',
    ],
    [
      'reported object 1 stopped, but it has never ended',
      withReceipt(({ report }) => ({ report: { ...report, stopped: report.alive } })),
      RUNNING,
      'emergency-stop',
    ],
    ['says committed: false', withReceipt(() => ({ committed: false })), 'cancel'],
    ['returned without being committed', withoutCancel, 'cancel'],
    ['says already: failed', withReceipt(() => ({ already: 'failed' })), 'cancel'],
    ['complete, and names what may still run', withReceipt(() => ({ cleanupComplete: true })), RUNNING, 'cancel'],
    ['complete, but object 1 is stopping', withReceipt(() => ({ cleanupComplete: true, live: [] })), RUNNING, 'cancel'],
    [
      'says more than that the cancel stands',
      withReceipt(() => ({ live: ['1'] })),
      'crash',
      lost('stop-job'),
      'cancel',
    ],
    ['The cancel returned as done, which it never may', returningDone, 'cancel'],
    ['the store has no such spec', returningDone, 'submit: { spec: changed, background: true }'],
    ['could land after the stop was sent', 'cleanup-ignores-requeue', ...REQUEUE_IN_DOUBT, 'end: failed', 'cancel'],
    [
      'complete, but object 1 is queued',
      undefined,
      RUNNING,
      'fault: { call: requeue, part: 2, is: request-late, by: 3m }',
      'requeue',
      'until: { call: requeue, part: 2 }',
      'crash',
      'end: failed',
      'wait: 2m',
      'cancel',
      'wait: 2m',
    ],
    ['recorded as gone, but the scheduler has it', 'verify-while-present', RUNNING, 'cancel'],
  ),
  ...complaintsOf(
    'status-true',
    ['Status says that the job is pending, but it is held', undefined, 'crash', 'hold', 'forget-commit'],
    [
      'Status wrongly says that the clean-up is clear',
      undefined,
      'until: { commit: outcome }',
      'crash',
      'cancel',
      'forget-commit',
    ],
  ),
  ...complaintsOf(
    'wake-on-time',
    ['nothing is due, but its escalate step falls due', 'wake-misses-hold-deadline', 'hold'],
    ['its stop-job step falls due before then', 'wake-misses-expiry', ...REQUEUE_IN_DOUBT, 'cancel'],
    ['which is not in the future', altering('wait', { wake: 1 })],
    ['do not end with a wait', withNext((...given) => next(...given).slice(0, -1))],
  ),
  ...complaintsOf(
    'progress',
    ['did not come to rest', 'open-ignores-admin-hold', CHOSEN, 'admin-hold'],
    [
      'is live again after its recorded end',
      'revived-not-retired',
      RUNNING,
      'fault: { call: requeue, part: 2, is: request-late, by: 45s }',
      'requeue',
      'until: { call: requeue, part: 2 }',
      'end: failed',
      rule('failed', 'hold'),
    ],
    ['escalation was never delivered', withoutNotifier, rule('completed', 'hold')],
    [
      'the settled labels are not set',
      withRequest((request) => (request.kind === 'set-labels' ? { ...request, labels: { settled: 'true' } } : request)),
    ],
    ['the cancelled job has not settled', 'sweep-once', ...REQUEUE_IN_DOUBT, 'cancel'],
    ['object 1 is left gated', 'never-retire', 'until: { commit: authorize }', 'abandon'],
    ['the requeue bit is left set', 'never-restore', CHOSEN, 'hold', 'set-requeue-bit'],
    ['the next submission was never authorized', without('authorize')],
    ['has no object, and nobody was told', 'never-escalate', 'fault: { call: start, is: request-lost, times: 3 }'],
    [
      'waits for object 1 to cease, which it has',
      without('cease'),
      'job: { runs: 1h, rules: [{ on: node-loss, do: resubmit }], checkpoint: shared }',
      RUNNING,
      'lose-node',
      'until: { state: held }',
      'power-off-node',
    ],
    ['nobody was told of the recovery hold', 'never-escalate', rule('completed', 'hold')],
    ['nothing was done about the end of object 1', without('outcome', 'placeRecoveryHold')],
    ['nobody was told of the admin hold', 'never-escalate', CHOSEN, 'admin-hold'],
    ['is left queued under hold 1', 'never-release', 'hold', 'until: { commit: hold-call }', 'release'],
  ),
  ...complaintsOf('no-starvation', [
    'The place-hold step was due in',
    repeatingSlowCalls,
    'job: { runs: 2h }',
    'world: { queueWait: 20m, callBound: 2m }',
    'fault: { call: start, is: request-late, by: 2m, times: 3 }',
    'until: { attempts: 3 }',
    'wait: 15s',
    'abandon',
    'until: { lands: open }',
    'fault: { call: stop, is: request-lost, times: 600 }',
    'until: { facts: { retire: 3 } }',
    'hold: 5m',
  ]),
  ...complaintsOf('no-starvation', [
    'The escalate step was due in',
    repeatingSlowCalls,
    'until: { lands: open }',
    'fault: { commit: hold-call, is: reply-lost, for: 20m }',
    'hold',
    'foreign-object',
  ]),
  ...complaintsOf('receipts-true', [
    'the record knows that n1 was lost',
    withReceipt(() => ({ cleanupComplete: true, cessationUnproven: [] })),
    'job: { runs: 10h, rules: [{ on: node-loss, do: hold }] }',
    RUNNING,
    'lose-node',
    'wait: 20m',
    'cancel',
  ]),
  ...complaintsOf('no-crash', [
    'threw: out of ideas',
    withNext(() => {
      throw new Error('out of ideas');
    }),
  ]),
  ...complaintsOf('no-hang', [
    'did not return',
    withNext(() => {
      for (;;);
    }),
  ]),
];
