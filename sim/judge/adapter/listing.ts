import type { SchedulerObject } from '../../../src/core/objects.js';
import { LAGS, throughout, type Verdict, viewsOf, type Window } from './window.js';

type Fits = (shown: SchedulerObject, truth: SchedulerObject) => boolean;

const hasEnded = ({ state }: SchedulerObject) => state === 'ended';
const waits = ({ state }: SchedulerObject) => state === 'gated' || state === 'queued';

/**
 * What a Find must get right. Each field is held to some moment of the call, since a listing may take several commands.
 * Fields for people, and those that mean nothing once an object has ended, are left to the adapter.
 */
const FIELDS: { readonly [Field in keyof SchedulerObject]?: Fits } = {
  submission: (shown, truth) => shown.submission === truth.submission,
  attempt: (shown, truth) => shown.attempt === truth.attempt,
  // A scheduler's own hold may hide whether the gate is open.
  state: (shown, truth) =>
    shown.state === truth.state || (shown.state === 'gated' && waits(truth) && (truth.adminHold || !!truth.blocked)),
  cause: (shown, truth) => shown.cause === truth.cause && hasEnded(shown) === hasEnded(truth),
  exitCode: (shown, truth) =>
    shown.exitCode === truth.exitCode || (hasEnded(shown) && shown.cause !== 'completed' && shown.cause !== 'failed'),
  nodes: (shown, truth) => `${shown.nodes}` === `${truth.nodes}`,
  restarts: (shown, truth) => shown.restarts === truth.restarts,
  restartsAsked: (shown, truth) => hasEnded(truth) || (shown.restartsAsked ?? 0) === (truth.restartsAsked ?? 0),
  requeueBit: (shown, truth) => hasEnded(truth) || shown.requeueBit === truth.requeueBit,
  holdInstance: (shown, truth) => hasEnded(truth) || shown.holdInstance === truth.holdInstance,
  adminHold: (shown, truth) => hasEnded(truth) || shown.adminHold === truth.adminHold,
  // A scheduler may not look at an object before its gate is open, and gives one reason for a wait.
  blocked: (shown, truth) =>
    !!shown.blocked === !!truth.blocked ||
    (!shown.blocked && (truth.state !== 'queued' || truth.adminHold || truth.holdInstance !== undefined)),
};
const FIELD_ENTRIES = Object.entries(FIELDS) as [keyof SchedulerObject, Fits][];
const OF_AN_END = ['state', 'cause', 'exitCode'];

/** `isActedOn` is false for a listing that is only shown to a person. */
export function judgeListing(found: readonly SchedulerObject[], window: Window, isActedOn: boolean): Verdict {
  const own = found.filter(({ foreign }) => !foreign);
  const missing = throughout(window, (truth) => !window.alsoTrue(truth).includes(undefined)).find(
    ({ ref }) => !own.some((object) => object.ref === ref),
  );
  if (missing) return `left out object ${missing.ref}, which was there all along`;
  if (new Set(found.map(({ ref }) => ref)).size < found.length) return 'showed one ref twice';
  const strangers = window.listings.map((listing) => listing.filter(({ foreign }) => foreign).length);
  if (!strangers.includes(found.length - own.length))
    return `showed ${found.length - own.length} foreign objects, and there were ${strangers[0]}`;
  let verdict: Verdict;
  for (const object of own) {
    const each = judgeObject(object, window) ?? judgeDoubt(object, window, isActedOn);
    if (typeof each === 'string') return each;
    verdict ??= each;
  }
  return verdict;
}

function judgeObject(shown: SchedulerObject, window: Window): Verdict {
  const { ref } = shown;
  const last = window.lastViews.get(ref);
  // Accounting may remember an end that the scheduler has purged.
  const truths = viewsOf(window, ref).flatMap((view) => view ?? (last && hasEnded(last) ? last : []));
  const views = [...truths.flatMap((truth) => window.alsoTrue(truth).flatMap((view) => view ?? [])), ...truths];
  if (views.length === 0) return `showed object ${ref}, which was not there`;
  const wrong = FIELD_ENTRIES.filter(([, fits]) => !views.some((view) => fits(shown, view))).map(([field]) => field);
  if (wrong.length === 0) return undefined;
  const holdsEndBack = shown.state === 'stopping' && views.some(hasEnded);
  const holdsGateBack = shown.state === 'queued' && views.some(({ state }) => state === 'gated');
  const field = wrong.find((each) => !(holdsEndBack ? OF_AN_END.includes(each) : holdsGateBack && each === 'state'));
  if (field === undefined) return LAGS;
  const inWords = (object: SchedulerObject | undefined) => JSON.stringify(object?.[field]) ?? 'none';
  return `gave ${field} ${inWords(shown)} for object ${ref}, and the truth was ${inWords(views.at(-1))}`;
}

function judgeDoubt(shown: SchedulerObject, window: Window, isActedOn: boolean): Verdict {
  const { ref, unproven, nodes, cause } = shown;
  if (unproven && cause !== 'node-loss' && !window.mayDoubtNodes)
    return `called object ${ref} unproven, though no node was ever in trouble`;
  if (unproven || !hasEnded(shown)) return undefined;
  const zombie = window.zombies.find((each) => each.ref === ref && nodes.includes(each.node));
  if (!zombie || (zombie.isDying && !isActedOn)) return undefined;
  return `showed object ${ref} as ended and proven dead, while its process still ran on ${zombie.node}`;
}
