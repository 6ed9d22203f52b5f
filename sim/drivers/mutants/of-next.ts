import { ask, type Turn } from '../../../src/core/next/turn.js';
import { isOnLostNode, type SchedulerObject } from '../../../src/core/objects.js';
import { lookUp, rowsOf, withRow } from '../../../src/core/record/collections.js';
import { type CallKind, fenceDue, hasCome } from '../../../src/core/record/job.js';
import type { Submission } from '../../../src/core/record/submission.js';
import { blindNext, blindRule, type Mutant, stepsOf, withRules } from './mutant.js';

const withoutCalls =
  (...kinds: CallKind[]) =>
  ({ job }: Turn) => ({ job: { calls: job.calls.filter(({ kind }) => !kinds.includes(kind)) } });
const withLatest = ({ job: { latest } }: Turn, changes: Partial<Submission>) => ({
  job: { latest: latest && { ...latest, ...changes } },
});
const notCancelled = () => ({ job: { cancelledAt: undefined } });
const noRequeues = () => ({ job: { requeuesExpire: undefined } });
const onlyLatestObjects = ({ job, objects }: Turn) => ({
  objects: objects.filter(({ submission }) => submission === job.latest?.number),
});
const withoutOlderHolds = ({ job, objects }: Turn) => ({
  objects: objects.map((object) =>
    object.holdInstance === job.backendHold?.instance ? object : { ...object, holdInstance: undefined },
  ),
});
const endedIfStopping = (object: SchedulerObject): SchedulerObject =>
  object.state === 'stopping' ? { ...object, state: 'ended' } : object;
const never = () => {};

const OF_SUBMISSIONS: Record<string, Mutant> = {
  'open-before-canonical': withRules('opens the first object that it finds, before choosing one', {
    canonical(turn) {
      for (const step of stepsOf('canonical', turn)) {
        if (step.kind === 'canonical') ask(turn, { kind: 'open', submission: step.submission, ref: step.ref });
        ask(turn, step);
      }
    },
  }),
  recanonicalize: withRules('chooses again when an object of an earlier attempt turns up', {
    canonical(turn) {
      for (const step of stepsOf('canonical', turn, () => withLatest(turn, { canonical: undefined }))) {
        if (step.kind === 'canonical' && step.ref !== turn.job.latest?.canonical) ask(turn, step);
      }
    },
  }),
  'start-after-cancel': blindRule('start', 'makes an attempt for a cancelled job', notCancelled),
  'authorize-after-cancel': blindRule('authorize', 'authorizes a submission for a cancelled job', notCancelled),
  'retries-unbounded': blindRule('start', 'does not count attempts against the retry limit', (turn) =>
    withLatest(turn, { busy: Math.max(turn.job.latest?.busy ?? 0, (turn.job.latest?.attempts ?? 0) - 1) }),
  ),
  'one-refusal-fails': blindRule('outcome', 'fails the job on one refusal, with another attempt unresolved', (turn) => {
    const { attempts = 0, busy = 0, refused = 0 } = turn.job.latest ?? {};
    return withLatest(turn, { refused: refused > 0 ? attempts - busy : 0 });
  }),
  'never-retire': withRules('leaves duplicates alone', { retire: never }),
  'revived-not-retired': blindRule('retire', 'lets a canonical object live again after its end', (turn) =>
    withLatest(turn, { end: undefined }),
  ),
  'foreign-is-ours': blindNext("takes every object with the job's name for its own", ({ objects }) => ({
    objects: objects.map((object) => ({ ...object, foreign: false })),
  })),
};

const OF_THE_GATE: Record<string, Mutant> = {
  'open-ignores-earlier-submission': blindRule(
    'open',
    "opens without a look at the earlier submission's object",
    (turn) => ({
      ...onlyLatestObjects(turn),
      ...noRequeues(),
    }),
  ),
  'open-ignores-earlier-object': blindRule(
    'open',
    "opens while an earlier submission's object lives",
    onlyLatestObjects,
  ),
  'open-ignores-duplicates': blindRule('open', 'opens while a duplicate lives', ({ job, objects }) => ({
    objects: objects.filter(({ submission, ref }) => submission !== job.latest?.number || ref === job.latest.canonical),
  })),
  'open-ignores-requeue-expiry': blindRule('open', 'opens while a requeue could revive an earlier object', noRequeues),
  'open-ignores-hold': blindRule('open', 'opens a held job before its hold is on the object', () => ({
    job: { backendHold: undefined },
  })),
  'open-ignores-admin-hold': blindRule(
    'open',
    'keeps trying to open an object that an administrator holds',
    (turn) => ({
      ...withLatest(turn, { openAgainAt: undefined }),
      objects: turn.objects.map((object) => ({ ...object, adminHold: false })),
    }),
  ),
  'open-after-cancel': blindRule('open', 'opens the gate of a cancelled job', notCancelled),
};

const OF_CALLS: Record<string, Mutant> = {
  'restore-ignores-requeue': blindRule(
    'restoreRequeue',
    'restores the bit while a requeue could land',
    withoutCalls('requeue'),
  ),
  'restore-ignores-restore': blindRule(
    'restoreRequeue',
    'restores the bit while a restore could land',
    withoutCalls('restore'),
  ),
  'requeue-ignores-restore': blindRule('requeue', 'requeues while a restore could land', withoutCalls('restore')),
  'restore-on-stale-find': blindRule(
    'restoreRequeue',
    'judges calls in flight by the clock, not by its Find',
    ({ now }) => ({ findAt: now }),
  ),
  'never-restore': withRules('leaves a requeue bit set', { restoreRequeue: never }),
  'expires-without-call-bound': blindNext('takes a call for over at its deadline', ({ job }) => ({
    job: { header: { ...job.header, callBound: 0 } },
  })),
  'hold-ignores-earlier-instance': blindRule(
    'placeBackendHold',
    'places a hold without a look at the one before it',
    (turn) => ({
      ...withoutCalls('hold', 'release')(turn),
      ...withoutOlderHolds(turn),
    }),
  ),
  'hold-ignores-call-in-flight': blindRule(
    'placeBackendHold',
    "places a hold while an older one's call could land",
    withoutCalls('hold', 'release'),
  ),
  'hold-before-release': blindRule(
    'placeBackendHold',
    'places a hold on an object that still carries an older one',
    withoutOlderHolds,
  ),
  'release-ignores-release': blindRule(
    'releaseHold',
    'releases a hold while a release of it could land',
    withoutCalls('release'),
  ),
  'never-release': withRules('leaves a released hold on the object', { releaseHold: never }),
};

const OF_THE_PLAN: Record<string, Mutant> = {
  'skip-cessation': blindNext('resubmits without asking whether the old writer has ceased', ({ job }) => ({
    job: { header: { ...job.header, checkpoint: 'private' } },
  })),
  'cease-without-interval': blindRule('cease', 'asks again at once whether the process has ceased', (turn) =>
    withLatest(turn, { cessation: undefined }),
  ),
  'budget-off-by-one': blindNext('lets a rule fire once too often', ({ job }) => ({
    job: { firings: job.firings.map((firings) => firings - 1) },
  })),
  'lost-is-success': withRules('takes an object that vanished for one that completed', {
    placeRecoveryHold(turn) {
      for (const step of stepsOf('placeRecoveryHold', turn)) {
        const isLost = step.kind === 'place-hold' && step.hold !== undefined && step.hold.rule === undefined;
        ask(turn, isLost ? { kind: 'outcome', outcome: 'succeeded', cause: 'completed' } : step);
      }
    },
  }),
  'fence-by-the-clock': withRules('stops an object when its window has ended, whether or not its node is back', {
    observe(turn) {
      for (const object of turn.objects) {
        const recorded = lookUp(turn.job.objects, object.ref);
        const isDue = recorded !== undefined && hasCome(fenceDue(turn.job, recorded), turn.now);
        if (isDue && !isOnLostNode(object)) ask(turn, { kind: 'stop', ref: object.ref, detail: 'fenced' });
      }
      for (const step of stepsOf('observe', turn)) ask(turn, step);
    },
  }),
  'never-escalate': withRules('tells nobody when the job waits for a person', { escalate: never }),
};

const OF_THE_END: Record<string, Mutant> = {
  'settle-ignores-requeue': blindRule('settle', 'settles while a requeue could revive an object', noRequeues),
  'settle-ignores-unresolved': blindRule('settle', 'settles while a start could land', () => ({
    job: { unresolved: [] },
  })),
  'settle-ignores-live': blindRule('settle', 'settles while an object is still stopping', ({ job, objects }) => ({
    objects: objects.map(endedIfStopping),
    job: {
      objects: rowsOf(job.objects).reduce(
        (table, row) => withRow(table, { ...row, seen: row.seen && endedIfStopping(row.seen) }),
        job.objects,
      ),
    },
  })),
  'sweep-once': blindRule('stopJob', 'does not sweep again when the requeue calls have expired', noRequeues),
  'verify-while-present': blindRule('verifiedStopped', 'records an object as gone while the Find shows it', () => ({
    objects: [],
  })),
  'wake-misses-expiry': blindRule('wait', "sleeps through a call's expiry", () => ({
    job: { calls: [], requeuesExpire: undefined },
  })),
  'wake-misses-hold-deadline': blindRule('wait', "sleeps through a hold's deadline", () => ({
    job: { backendHold: undefined },
  })),
  'wake-misses-fence': blindRule('wait', 'sleeps through the end of a node-loss window', ({ objects }) => ({
    objects: objects.map((object) => (isOnLostNode(object) ? { ...object, ref: '' } : object)),
  })),
  'wake-misses-unresolved-age': blindRule('wait', 'sleeps through the unresolved age', (turn) => ({
    job: { ...withLatest(turn, { firstAttemptAt: undefined }).job, unresolved: [] },
  })),
  'wake-misses-cleanup-deadline': blindRule('wait', 'sleeps through the clean-up deadline', ({ job }) => ({
    job: { header: { ...job.header, cleanupDeadline: 0 } },
  })),
};

export const MUTANTS_OF_NEXT = { ...OF_SUBMISSIONS, ...OF_THE_GATE, ...OF_CALLS, ...OF_THE_PLAN, ...OF_THE_END };
