import type { Cause } from '../../../src/core/objects.js';
import type { Fact } from '../../../src/core/record/facts.js';
import type { State, Transition } from '../../../src/core/record/job.js';
import type { Invariant } from '../hooks.js';
import type { Ledger } from '../ledger.js';
import type { Truth } from '../truth.js';

/** Each transition of the history, as its fact is written. */
export const transitionsTrue: NonNullable<Invariant['commit']> = {
  authorize: (world, fact) => fact.submission > 1 && historyShows(world, fact, 'recovering', fact.cause),
  outcome: (world, fact) => !world.ledger.terminal && historyShows(world, fact, fact.outcome, fact.cause),
  conclude: (world, fact) => !world.ledger.terminal && historyShows(world, fact, fact.outcome, 'lost'),
  cancel: (world, fact) => !world.ledger.terminal && historyShows(world, fact, 'cancelled', 'cancelled'),
  'hold-placed'(world, fact) {
    if (!isHeld(world.ledger))
      return historyShows(world, fact, 'held', 'cause' in fact.hold ? fact.hold.cause : undefined);
    let transitions = 0;
    for (let link = world.store.job.history; link; link = link.rest) if (link.first.to === 'held') transitions++;
    return transitions > world.ledger.timesHeld && 'The history shows a transition from held into held.';
  },
};

export function isHeld({ personsHold, recoveryHold }: Readonly<Ledger>): boolean {
  return personsHold !== undefined || recoveryHold !== undefined;
}

/** A job is pending until a recovery hold has ended or a second submission begun, and recovering from then on. */
export function waitsAs({ submission, latest, holdsPlaced }: Readonly<Ledger>, state: State): boolean {
  if (submission > 1) return state === 'recovering';
  if (!latest.resubmitted && !latest.ceased) return state === 'pending';
  // Where a person's hold was the last to end, the job is back where that hold found it.
  return state === 'recovering' || (state === 'pending' && holdsPlaced > 0);
}

function historyShows({ store, ledger }: Truth, fact: Fact, to: State, cause: Cause | undefined): string | false {
  const { first: event, rest } = store.job.history ?? {};
  if (event?.to !== to || event.at !== fact.at)
    return `The history shows no transition into ${to} for the ${fact.kind} decision.`;
  const submission = fact.kind === 'authorize' ? fact.submission : ledger.submission;
  if (event.cause !== cause || event.submission !== submission)
    return `The history puts the transition into ${to} down to cause ${event.cause} in submission ${event.submission}, not to ${cause} in ${submission}.`;
  return (
    !mayComeFrom(ledger, event, rest?.first) &&
    `The history says that the job was ${event.from} before it was ${to}, and it was not.`
  );
}

/** The end of a hold is no transition, so only then may one begin elsewhere than the last one ended. */
function mayComeFrom(ledger: Readonly<Ledger>, { from, to }: Transition, last: Transition | undefined): boolean {
  if (isHeld(ledger)) return from === 'held';
  // A hold that outlived a submission has ended since that submission's transition.
  if (last?.to !== 'held' && last?.from !== 'held') return from === (last?.to ?? 'pending');
  // The record stays held from the end of a recovery hold to what follows it.
  return from === 'held' ? to !== 'held' && ledger.latest.recoveryHolds > 0 : waitsAs(ledger, from);
}
