import type { Ref, SchedulerObject, StopReport } from '../../../src/core/objects.js';
import type { CallRequest, Result } from '../../../src/core/requests.js';
import { judgeListing } from './listing.js';
import { LAGS, throughout, type Verdict, viewsOf, type Window } from './window.js';

/** What became of one call to an adapter, on the scheduler's side. */
export interface CallTruth extends Window {
  /** What the scheduler answered to the change that the call sent, if one has landed. */
  readonly landed: Result | undefined;
  /** That answer has reached the adapter. */
  readonly isAnswered: boolean;
  /** A change of its is still on its way. */
  readonly mayStillLand: boolean;
  /** A fault, an outage, a pause or the scheduler's own trouble may have got in its way. */
  readonly wasTroubled: boolean;
  readonly isAnyNodeLost: boolean;
  readonly isActedOn: boolean;
}

type Aimed = Extract<CallRequest, { ref: Ref }>;
type View = SchedulerObject | undefined;

const CHANGES: readonly Result['kind'][] = ['done', 'started', 'swept'];
const isOver = (view: View) => !view || view.state === 'ended' || view.state === 'stopping';

/** The rest of a sentence that begins with the call, if its result was untrue. */
export function judgeAnswer(call: CallRequest, result: Result, truth: CallTruth): Verdict {
  switch (result.kind) {
    case 'found':
      return judgeListing(result.objects, truth, truth.isActedOn);
    case 'answered':
      return judgeCessation((call as Aimed).ref, result.ceased, truth);
    case 'swept':
      return judgeSweep(result.report, truth);
    case 'started': {
      const made = truth.landed?.kind === 'started' ? truth.landed.ref : undefined;
      return made === result.ref ? undefined : `returned object ${result.ref}, and had made ${made ?? 'none'}`;
    }
    case 'done':
      return truth.landed?.kind === 'done' || wasNeedless(call, truth) ? undefined : 'returned as done, with no effect';
    default:
      return 'reason' in result ? judgeFailure(call, result.kind, result.reason, truth) : undefined;
  }
}

function judgeFailure(call: CallRequest, kind: Result['kind'], reason: string, truth: CallTruth): Verdict {
  const { landed, isAnswered, mayStillLand, wasTroubled } = truth;
  const failed = `failed as ${kind} (${reason})`;
  if (reason === '') return `failed as ${kind}, with no word of why`;
  if (kind !== 'unknown' && (mayStillLand || (landed && CHANGES.includes(landed.kind))))
    return `${failed}, which promises no effect, but its change ${mayStillLand ? 'could still land' : 'had landed'}`;
  if (call.kind === 'start' && isAnswered && landed && landed.kind !== kind && 'reason' in landed)
    return `${failed}, though the scheduler's answer was ${landed.kind}`;
  if (kind === 'refused' && (landed?.kind === 'refused' || wouldBeRefused(call, truth))) return undefined;
  // A refusal is final, so trouble that passes is no reason for one.
  if (kind === 'refused' && (call.kind === 'start' || call.kind === 'hold')) return `${failed}, for no lasting reason`;
  return wasTroubled ? undefined : `${failed}, with nothing wrong`;
}

function wasNeedless(call: CallRequest, truth: Window): boolean {
  if (!('ref' in call)) return false;
  return viewsOf(truth, call.ref).some((view) => {
    if (call.kind === 'stop') return isOver(view);
    if (call.kind === 'open') return view?.state !== 'gated';
    if (call.kind === 'hold') return view?.holdInstance === call.instance;
    if (call.kind === 'release') return view && view.holdInstance === undefined;
    if (call.kind === 'requeue' && call.part === 2) return view?.state !== 'running';
    return view?.requeueBit === (call.kind === 'requeue' && call.part === 1);
  });
}

function wouldBeRefused(call: CallRequest, truth: Window): boolean {
  if (!('ref' in call) || call.kind === 'stop' || call.kind === 'ceased') return false;
  return viewsOf(truth, call.ref).some((view) => {
    if (!view || isOver(view)) return true;
    if (call.kind === 'open') return view.adminHold;
    return (call.kind === 'hold' || call.kind === 'release') && view.state === 'running';
  });
}

function judgeCessation(ref: Ref, hasCeased: boolean, truth: CallTruth): Verdict {
  const views = viewsOf(truth, ref);
  const isLive = (view: View) => view !== undefined && view.state !== 'ended';
  if (!hasCeased) return truth.isAnyNodeLost || views.some(isLive) ? undefined : LAGS;
  if (views.every(isLive)) return `said that object ${ref} had ceased, and it was live`;
  const zombie = truth.zombies.find((each) => each.ref === ref);
  return zombie && `said that object ${ref} had ceased, while its process still ran on ${zombie.node}`;
}

export function objectsIn({ stopped, alive, unproven }: StopReport): SchedulerObject[] {
  return [...new Map([...stopped, ...alive, ...unproven].map((object) => [object.ref, object])).values()];
}

function judgeSweep(report: StopReport, truth: CallTruth): Verdict {
  const [spared] = throughout(truth, (view) => !isOver(view));
  if (spared) return `returned, and left object ${spared.ref} ${spared.state}`;
  const listings = truth.listings.map((listing) => listing.filter(({ foreign }) => !foreign));
  return judgeListing(objectsIn(report), { ...truth, listings }, true);
}
