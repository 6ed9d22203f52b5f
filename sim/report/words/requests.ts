import type { OperationExit, Order } from '../../../src/core/operate/operation.js';
import type { PortRequest, Result } from '../../../src/core/requests.js';
import { formatDuration } from '../../../src/core/time.js';
import type { Fault } from '../../world/disturbance-types.js';
import { count, factWords, listingWords } from './record.js';

const REQUEUE_PARTS = { 1: 'sets the bit on', 2: 'requeues', 3: 'clears the bit on' } as const;

export function requestWords(request: PortRequest): string {
  switch (request.kind) {
    case 'create':
      return 'creates the record';
    case 'read':
      return 'reads the record';
    case 'commit':
      return factWords(request.fact);
    case 'set-labels':
      return 'labels the record';
    case 'acquire':
      return 'asks for the lease';
    case 'release-lease':
      return 'gives up the lease';
    case 'find':
      return 'find: lists the objects';
    case 'start':
      return `start: sends attempt ${request.attempt} of submission ${request.submission}`;
    case 'open':
      return `open: opens the gate of object ${request.ref}`;
    case 'stop':
      return `stop: stops object ${request.ref}`;
    case 'stop-job':
      return 'stop-job: stops every object';
    case 'hold':
      return `hold: puts hold ${request.instance} on object ${request.ref}`;
    case 'release':
      return `release: lifts hold ${request.instance} from object ${request.ref}`;
    case 'requeue':
      return `requeue ${request.part}/3: ${REQUEUE_PARTS[request.part]} object ${request.ref}`;
    case 'restore':
      return `restore: clears the bit on object ${request.ref}`;
    case 'ceased':
      return `ceased: asks whether object ${request.ref} has ceased`;
    case 'notify':
      return `notify: tells a person of ${request.escalation.kind}`;
  }
}

/** What a request came to where it landed. */
export function resultWords(request: PortRequest, result: Result): string {
  switch (result.kind) {
    case 'done':
      return request.kind === 'commit' ? 'committed' : 'lands';
    case 'leased':
      return `has it, in epoch ${result.lease.epoch}`;
    case 'record':
      return `revision ${result.job.revision}`;
    case 'found':
      return listingWords(result.objects);
    case 'started':
      return `makes object ${result.ref}`;
    case 'swept':
      return result.report.alive.length > 0 ? `${count(result.report.alive.length, 'object')} still live` : 'none live';
    case 'answered':
      return result.ceased ? 'it has' : 'not yet';
    case 'unknown':
      return 'lost in the outage';
    case 'conflict':
      return 'conflict';
    case 'not-owner':
      return request.kind === 'acquire' ? 'another holds it' : 'the lease has passed on';
    case 'busy':
      return 'busy';
    case 'refused':
    case 'not-found':
      return result.reason.startsWith('refused') ? result.reason : `refused: ${result.reason}`;
  }
}

export function faultWords({ is, by = 0 }: Fault): string {
  switch (is) {
    case 'refused':
    case 'busy':
      return is;
    case 'request-lost':
      return 'lost on the way';
    case 'reply-lost':
      return 'reply lost';
    case 'request-late':
      return `delayed ${formatDuration(by)}`;
    case 'reply-late':
      return `reply delayed ${formatDuration(by)}`;
    case 'omits':
      return 'leaves ours out';
    case 'kills':
      return 'the process is killed in it';
    case 'stale':
      return 'answered from a cache';
  }
}

export function exitWords({ kind }: Order, exit: OperationExit): string {
  switch (exit.kind) {
    case 'done':
      return `is told that the ${kind} is recorded`;
    case 'cancelled':
      return `gets the cancel's receipt: clean-up ${exit.receipt.cleanupComplete ? '' : 'not '}complete`;
    case 'stop-failed':
      return "is told that the cancel's stop failed";
    case 'stopped': {
      const { stopped, alive, unproven } = exit.receipt.report;
      return `gets the stop's report: ${stopped.length} stopped, ${alive.length} live, ${unproven.length} unproven`;
    }
    case 'refused':
      return `is refused the ${kind}: ${exit.reason}`;
    case 'not-found':
    case 'unavailable':
      return `gets no answer to the ${kind}: ${exit.reason}`;
  }
}
