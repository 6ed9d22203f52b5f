import {
  altering,
  complaintsOf,
  lost,
  RUNNING,
  repeatingSlowCalls,
  rule,
  withReceipt,
  withRequest,
} from './complaints.js';

/** The pass takes each result for what `change` makes of it. */
const hearing = (change) => (core) => ({
  ...core,
  resumePass: (pass, result, ...rest) => core.resumePass(pass, change(result, pass.request), ...rest),
});
const withPassState = (changes) => (core) => ({
  ...core,
  resumePass: (pass, ...rest) => core.resumePass({ ...pass, ...changes }, ...rest),
});
const withFact = (kind, change) =>
  withRequest((request) =>
    request.fact?.kind === kind ? { ...request, fact: { ...request.fact, ...change(request.fact) } } : request,
  );

/** An operation reads the record with these changes. */
const reading = (changes) => (core) => ({
  ...core,
  resumeOperation: (operation, result, now) =>
    core.resumeOperation(operation, result.job ? { ...result, job: { ...result.job, ...changes } } : result, now),
});
const withOperationRequest = (change) => (core) => ({
  ...core,
  resumeOperation(...given) {
    const operation = core.resumeOperation(...given);
    return { ...operation, request: { ...operation.request, ...change(operation.request) } };
  },
});
const refusing = (reason) =>
  withOperationRequest(({ value }) => value?.kind === 'refused' && { value: { ...value, reason } });

/** An operation takes each result for what `change` makes of it. */
const told = (change) => (core) => ({
  ...core,
  resumeOperation: (operation, result, now) => core.resumeOperation(operation, change(result), now),
});
const answering = (ceased) => told((result) => (result.kind === 'answered' ? { ...result, ceased } : result));
const SETTLED = 'until: { settled: true }';
const ON_A_LOST_NODE = ['job: { checkpoint: shared, runs: 1m }', RUNNING, 'lose-node', SETTLED];
const SUCCESSOR_IS_REFUSED = 'submit: { spec: successor, refused: true }';

export const OF_MACHINES = [
  ...complaintsOf(
    'operations-true',
    ['though the job has not settled', reading({ settled: true }), RUNNING, SUCCESSOR_IS_REFUSED],
    ['The submit was refused with no ground', reading({ settled: false }), SETTLED, 'submit: successor'],
    ['though object 1 has not ceased', answering(true), ...ON_A_LOST_NODE, SUCCESSOR_IS_REFUSED],
    ['with no proof that object 1 has ceased', reading({ objects: [] }), ...ON_A_LOST_NODE, SUCCESSOR_IS_REFUSED],
    ['refused with no ground: "object 1', answering(false), ...ON_A_LOST_NODE, 'restore-node', 'submit: successor'],
    [
      'does not say of which job',
      withOperationRequest(({ kind }) => kind === 'ceased' && { job: undefined }),
      ...ON_A_LOST_NODE,
      SUCCESSOR_IS_REFUSED,
    ],
    [
      'which cannot write its checkpoint',
      withOperationRequest(({ kind }) => kind === 'ceased' && { ref: '9' }),
      ...ON_A_LOST_NODE,
      SUCCESSOR_IS_REFUSED,
    ],
    ['The refusal of a submit does not mention', refusing('no'), 'submit: { spec: changed, refused: true }'],
    [
      'though it was to be refused (another spec)',
      withOperationRequest(({ value }) => value?.kind === 'refused' && { value: { kind: 'done' } }),
      'submit: { spec: changed, refused: true }',
    ],
  ),
  ...complaintsOf('receipts-true', [
    'The hold of a job with no record returned as refused',
    withOperationRequest(({ value }) => value?.kind === 'not-found' && { value: { ...value, kind: 'refused' } }),
    'world: { submitted: false }',
    'hold: { background: true }',
  ]),
  ...complaintsOf(
    'facts-true',
    [
      'The hold call has instance: 2',
      withRequest((request) => (request.kind === 'hold' ? { ...request, instance: 2 } : request)),
      'hold',
    ],
    ['The attempt fact has attempt: 2, where it should have 1', altering('start', { attempt: 2 })],
    ['is not what the Find showed', withFact('observe', ({ object }) => ({ object: { ...object, nodes: ['n9'] } }))],
    ['The outcome fact is dated 59.97s after its commit', withFact('outcome', ({ at }) => ({ at: at + 60_000 }))],
    ['The requeue-call fact has expires', 'expires-without-call-bound', RUNNING, 'requeue'],
    [
      'The recovery hold has until',
      withFact('hold-placed', ({ hold }) => ({ hold: { ...hold, until: hold.until + 1 } })),
      rule('failed', 'hold'),
      RUNNING,
      'end: failed',
    ],
  ),
  ...complaintsOf(
    'pass-discipline',
    [
      'its next pass was to leave out the open',
      repeatingSlowCalls,
      'until: { lands: start }',
      'foreign-object',
      lost('open'),
    ],
    ['went on to sleep, but a new pass was due at once', withPassState({ callFailed: true })],
    [
      'went on to a new pass, but it was to sleep',
      hearing((result, { kind }) => (kind === 'open' ? { kind: 'done' } : result)),
      lost('open'),
    ],
    [
      'it was to wake 1s sooner',
      withRequest((request) => (request.kind === 'sleep' ? { ...request, until: request.until + 1000 } : request)),
    ],
    [
      'its answer was to be committed as reply',
      hearing((result, { kind }) => (kind === 'start' ? { kind: 'unknown', reason: '' } : result)),
    ],
    [
      'that is not what the call answered',
      hearing((result, { kind }) => (kind === 'notify' ? { kind: 'done' } : result)),
      lost('notify'),
      'foreign-object',
    ],
    [
      'the lease was to be taken for 1m',
      withRequest((request) => (request.kind === 'acquire' ? { ...request, duration: 59_000 } : request)),
    ],
  ),
  ...complaintsOf(
    'operations-true',
    [
      'The hold is to be committed, although a person holds the job already',
      reading({ backendHold: undefined }),
      'hold',
      'hold: { refused: true }',
    ],
    ['The release was refused with no ground', reading({ backendHold: undefined }), 'hold', 'release'],
    ['the refusal does not mention "recovery hold"', refusing('no'), 'resubmit: { refused: true }'],
    [
      'The fact of a requeue has force: true',
      withOperationRequest(({ fact }) => fact && { fact: { ...fact, force: true } }),
      RUNNING,
      'requeue',
    ],
    [
      'A cancel is to be committed, though the record has one',
      reading({ cancelledAt: undefined }),
      'crash',
      'cancel',
      'cancel',
    ],
  ),
  ...complaintsOf(
    'receipts-true',
    ['A receipt has live: [], where it should have [1]', withReceipt(() => ({ live: [] })), RUNNING, 'cancel'],
    ['A receipt has cessationUnproven: [n1]', withReceipt(() => ({ cessationUnproven: ['n1'] })), RUNNING, 'cancel'],
    ['though nothing is left and nothing can come back', withReceipt(() => ({ cleanupComplete: false })), 'cancel'],
    [
      'A receipt has alive: []',
      withReceipt(({ report }) => ({ report: { ...report, alive: [] } })),
      RUNNING,
      'emergency-stop',
    ],
  ),
];
