import type { Ref } from '../../../src/core/objects.js';
import type { Operation } from '../../../src/core/operate/operation.js';
import type { Flight } from '../../world/actor.js';
import { formatClock } from '../../world/clock.js';
import type { Invariant } from '../hooks.js';
import type { Truth } from '../truth.js';
import { earlyWarning } from './kinds.js';

// One copy of the job at a time.

export const singleCanonical: Invariant = {
  record: {
    canonical({ ledger }, { ref, submission }) {
      if (submission !== ledger.submission || ledger.abandoned) {
        return `Object ${ref} was made canonical for submission ${submission}, which is closed.`;
      }
      return (
        ledger.canonical !== undefined &&
        `Object ${ref} was made canonical for submission ${submission}, which already had object ${ledger.canonical}.`
      );
    },
  },
  commit: {
    canonical({ scheduler }, { ref, submission, attempt }, { objectsThen }) {
      const earlier = scheduler.objects.find(
        (object) =>
          !object.foreign &&
          object.submission === submission &&
          object.attempt < attempt &&
          object.serial <= objectsThen,
      );
      return earlier && `Object ${ref} was made canonical, though object ${earlier.ref} came of an earlier attempt.`;
    },
  },
};

export const onlyCanonicalRuns: Invariant = {
  record: {
    opening: ({ ledger }, { ref }) =>
      ref !== ledger.canonical && `An opening was committed for object ${ref}, which is not the canonical object.`,
  },
  cluster({ scheduler, ledger }) {
    for (const { gateOpen, foreign, ref } of scheduler.objects) {
      if (!gateOpen || foreign) continue;
      const { chosen, opened } = ledger.notesOn(ref);
      if (!chosen || !opened)
        return `Object ${ref} left its gate with no ${chosen ? 'opening' : 'canonical'} decision.`;
    }
    return undefined;
  },
};

export const singleExecution: Invariant = {
  cluster({ scheduler }) {
    let first: Ref | undefined;
    for (const { isExecuting, ref } of scheduler.objects) {
      if (isExecuting && first !== undefined) return `The scheduler runs objects ${first} and ${ref} at once.`;
      if (isExecuting) first = ref;
    }
    return undefined;
  },
};

export const singleCheckpointWriter: Invariant = {
  returns({ scheduler, store, ledger }, { kind }, { machine }) {
    const { order } = machine as Operation;
    const isSuperseded = kind === 'done' && order.kind === 'submit' && order.header.supersedes !== '';
    if (!isSuperseded || store.job.header.checkpoint !== 'shared') return undefined;
    const zombie = scheduler.zombies.find(({ ref, node }) => !ledger.notesOn(ref).excuses(node, undefined));
    return (
      zombie &&
      `The job was superseded while the process of object ${zombie.ref} still runs on ${zombie.node}, and writes the shared checkpoint.`
    );
  },
  cluster({ scheduler, store, ledger }) {
    if (store.job.header.checkpoint !== 'shared') return undefined;
    if (scheduler.zombies.length === 0 && scheduler.objects.length < 2) return undefined;
    const writers = [
      ...scheduler.zombies,
      ...scheduler.objects
        .filter(({ completesAt }) => completesAt !== undefined)
        .map(({ ref, nodes }) => ({ ref, node: nodes[0] })),
    ];
    const newest = writers.pop();
    const older = writers.find(({ ref, node }) => !ledger.notesOn(ref).excuses(node, newest?.ref));
    return (
      older &&
      `Object ${newest?.ref} runs on ${newest?.node} while the process of object ${older.ref} still runs on ${older.node}, and both write the shared checkpoint.`
    );
  },
};

export const gateWaits: Invariant = {
  record: {
    opening({ ledger, now }, { ref }, { skew }) {
      if (ledger.notesOn(ref).opened) return undefined;
      const requeue = ledger.calls.find(
        (call) => call.kind === 'requeue' && call.ref !== ref && now + skew < call.until,
      );
      return (
        requeue &&
        `Object ${ref} was opened while a requeue could revive object ${requeue.ref} until ${formatClock(requeue.until)}.`
      );
    },
  },
  commit: {
    opening({ scheduler, ledger }, { ref }, { objectsThen }) {
      if (ledger.notesOn(ref).opened) return undefined;
      // A duplicate that lands after the Find is one that nobody could have waited for.
      const rival = scheduler.objects.find(
        (object) => object.isOursAndLive && object.ref !== ref && object.serial <= objectsThen,
      );
      return (
        rival &&
        `Object ${ref} was opened while object ${rival.ref}, of submission ${rival.submission}, was still ${rival.state}.`
      );
    },
  },
};

function touchesForeign({ scheduler }: Truth, { request }: Flight): string | false {
  return (
    'ref' in request &&
    scheduler.find(request.ref)?.foreign === true &&
    `The ${request.kind} call was aimed at object ${request.ref}, which is not ours.`
  );
}

const aimed = {
  open: touchesForeign,
  stop: touchesForeign,
  hold: touchesForeign,
  release: touchesForeign,
  requeue: touchesForeign,
  restore: touchesForeign,
};

export const foreignUntouched: Invariant = {
  commit: earlyWarning({
    canonical: ({ scheduler }, { ref }) =>
      scheduler.find(ref)?.foreign && `Object ${ref} was made canonical, and it is not ours.`,
  }),
  call: aimed,
  lands: aimed,
};
