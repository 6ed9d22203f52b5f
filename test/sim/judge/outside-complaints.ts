import { next } from '../../../src/core/next/next.js';
import { complaintsOf, RUNNING, withNext, without } from './complaints.js';

const QUEUED = ['until: { lands: open }', 'wait: 5s'];

const blindToAsking = withNext((job, { objects, findAt }, now) =>
  next(job, { objects: objects.map((object) => ({ ...object, restartsAsked: undefined })), findAt }, now),
);
const restoringAtOnce = withNext((job, discovery, now) => {
  const restores = blindToAsking({})
    .next(job, discovery, now)
    .filter(({ kind }) => kind === 'restore-requeue');
  return next(job, discovery, now).toSpliced(-1, 0, ...restores);
});
const forgettingTheGate = withNext((job, ...rest) =>
  next(job.latest ? { ...job, latest: { ...job.latest, leftGate: false } } : job, ...rest),
);
/** Takes a person's word whatever the record says. */
const concludingAnyJob = (core) => ({
  ...core,
  resumeOperation(operation, result, now) {
    const fooled = { ...result.job, outcome: undefined, recoveryHold: { cause: 'lost' } };
    return core.resumeOperation(operation, result.kind === 'record' ? { ...result, job: fooled } : result, now);
  },
});
const CONCLUDE = 'conclude: { outcome: failed, background: true }';

export const OUTSIDE = [
  ...complaintsOf(
    'own-requeue-respected',
    ['though the job asked for every one', blindToAsking, RUNNING, 'self-requeue'],
    ['just as the job is seen to be requeuing itself', restoringAtOnce, RUNNING, 'self-requeue: { stalls: true }'],
  ),
  ...complaintsOf('user-hold-respected', ['its owner has held it since', forgettingTheGate, ...QUEUED, 'user-hold']),
  ...complaintsOf(
    'no-silent-wait',
    ['will never start object 1', without('escalate'), ...QUEUED, 'block'],
    ['is held by hand', without('escalate'), ...QUEUED, 'user-hold'],
    ['tried 10 times in vain', without('escalate'), 'fault: { call: open, is: refused, times: 12 }'],
  ),
  ...complaintsOf('outcome-true', ['though it was not held as lost', concludingAnyJob, RUNNING, CONCLUDE]),
  ...complaintsOf('outcome-final', [
    'then was said to have failed',
    concludingAnyJob,
    'until: { state: succeeded }',
    CONCLUDE,
  ]),
];
