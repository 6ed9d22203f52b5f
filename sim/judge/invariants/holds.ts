import type { OpenCall } from '../../world/actor.js';
import { formatClock } from '../../world/clock.js';
import type { FlightOf, Invariant } from '../hooks.js';
import type { Truth } from '../truth.js';
import { earlyWarning } from './kinds.js';

function landsInOrder({ ledger }: Truth, { request }: FlightOf<'hold' | 'release'>): string | false {
  const { newestHold } = ledger.notesOn(request.ref);
  return (
    request.instance < newestHold &&
    `A ${request.kind} call of hold ${request.instance} landed on object ${request.ref} after hold ${newestHold} was placed there.`
  );
}

export const holdOrder: Invariant = {
  record: {
    'hold-call'({ ledger, now }, { op, ref, instance }, { skew }) {
      const isInTheWay = (call: OpenCall) =>
        op === 'hold' ? call.instance > 0 && call.instance < instance : call.kind === op && call.instance === instance;
      const other = ledger.calls.find((call) => call.ref === ref && now + skew < call.until && isInTheWay(call));
      return (
        other &&
        `A ${op} call of hold ${instance} was asked for on object ${ref} while a ${other.kind} call of hold ${other.instance} could land until ${formatClock(other.until)}.`
      );
    },
  },
  lands: { hold: landsInOrder, release: landsInOrder },
};

export const holdRespected: Invariant = {
  record: earlyWarning({
    opening: ({ ledger }, { ref }) => ledger.recoveryHold && `Object ${ref} was opened under a recovery hold.`,
    authorize: ({ ledger }, { submission }) =>
      ledger.recoveryHold && `Submission ${submission} was authorized under a recovery hold.`,
  }),
  commit: earlyWarning({
    opening({ ledger, scheduler }, { ref }) {
      const object = scheduler.find(ref);
      return (
        ledger.hold !== undefined &&
        object?.isOursAndLive &&
        object.holdInstance !== ledger.hold &&
        `Object ${ref} was opened while the job was held, without hold ${ledger.hold} on it.`
      );
    },
  }),
  cluster({ ledger, scheduler }) {
    if (ledger.hold === undefined) return undefined;
    const object = scheduler.objects.find(
      ({ state, ref }) => state === 'running' && ledger.notesOn(ref).holdSeen === ledger.hold,
    );
    return object && `Object ${object.ref} began to run although hold ${ledger.hold} is in force and was seen on it.`;
  },
};
