import { isEvidence } from '../../../src/core/record/facts.js';
import { DONE, deadlineOf } from '../../../src/core/requests.js';
import type { Task } from '../../../src/core/supervise/agenda.js';
import type { Pass } from '../../../src/core/supervise/pass.js';
import { type Mutant, withPass } from './mutant.js';

/** The call that the decision being committed is to precede. */
function callToFollow({ request, agenda }: Pass): Exclude<Task, { kind: 'write' }> | undefined {
  if (request.kind !== 'commit' || !agenda || agenda.first.kind === 'write') return undefined;
  return agenda.first.kind === 'open' || deadlineOf(agenda.first) !== undefined ? agenda.first : undefined;
}

export const MUTANTS_OF_MACHINES: Record<string, Mutant> = {
  'call-before-commit': withPass('sends a call, and then commits its intent', (real, ...given) => {
    const pass = real(...given);
    const call = callToFollow(pass);
    if (!call || pass.request.kind !== 'commit') return pass;
    return {
      ...pass,
      request: call,
      agenda: { first: { kind: 'write', fact: pass.request.fact }, rest: pass.agenda?.rest },
    };
  }),
  'call-after-unknown-commit': withPass(
    'sends a call although its intent may not have been written',
    (real, pass, result, now) => real(pass, result.kind === 'unknown' && callToFollow(pass) ? DONE : result, now),
  ),
  'send-after-deadline': withPass(
    'does not look at the deadline again once the intent is committed',
    (real, pass, result, now) => {
      const call = callToFollow(pass);
      return real(pass, result, result.kind === 'done' ? Math.min(now, (call && deadlineOf(call)) ?? now) : now);
    },
  ),
  'find-time-at-reply': withPass('dates a Find by its reply', (real, pass, result, now) =>
    real(pass.request.kind === 'find' ? { ...pass, findAt: now } : pass, result, now),
  ),
  'decision-recommitted': withPass(
    'commits a decision again after a conflict, as if it were evidence',
    (real, pass, result, now) => {
      const { request, settings } = pass;
      if (request.kind !== 'commit' || result.kind !== 'conflict' || isEvidence(request.fact))
        return real(pass, result, now);
      return { ...pass, recommit: request.fact, agenda: undefined, request: { kind: 'read', job: settings.job } };
    },
  ),
  'commit-without-lease': withPass('leaves the lease off its decisions', (real, ...given) => {
    const pass = real(...given);
    return pass.request.kind === 'commit' ? { ...pass, request: { ...pass.request, lease: undefined } } : pass;
  }),
  'settle-after-failed-sweep': withPass('settles although the sweep before it failed', (real, pass, result, now) => {
    if (pass.request.kind !== 'stop-job' || result.kind === 'swept') return real(pass, result, now);
    return real({ ...pass, agenda: pass.agenda?.rest }, DONE, now);
  }),
  'ceased-of-older-object': withPass(
    'takes a late answer about an older object for one about the object that the job now waits for',
    (real, pass, result, now) => {
      const ref = result.kind === 'record' ? result.job.latest?.canonical : undefined;
      const isLate = pass.recommit?.kind === 'cessation' && ref !== undefined;
      return real(isLate ? { ...pass, recommit: { ...pass.recommit, ref } } : pass, result, now);
    },
  ),
  'cleanup-judged-at-reply': {
    mistake: "asks whether a requeue could land at the stop's reply, not at its sending",
    mutate: (core) => ({
      ...core,
      resumeOperation: (operation, result, now) => core.resumeOperation({ ...operation, sentAt: now }, result, now),
    }),
  },
  'cleanup-ignores-requeue': {
    mistake: 'calls the clean-up complete while a requeue could revive an object',
    mutate: (core) => ({
      ...core,
      resumeOperation: (operation, result, now) =>
        core.resumeOperation({ ...operation, job: operation.job && { ...operation.job, calls: [] } }, result, now),
    }),
  },
  'operation-reapplied': {
    mistake: 'retries an operation without looking whether it was written',
    mutate: (core) => ({
      ...core,
      resumeOperation: (operation, result, now) =>
        core.resumeOperation(
          operation,
          result.kind === 'record' ? { ...result, job: { ...result.job, operations: [] } } : result,
          now,
        ),
    }),
  },
};
