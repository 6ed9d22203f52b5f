import { factFor, NOTHING_DUE, type Step } from '../../../src/core/next/steps.js';
import { isLive, type SchedulerObject } from '../../../src/core/objects.js';
import type { Fact, FactOf } from '../../../src/core/record/facts.js';
import { formatClock } from '../../world/clock.js';

// Objects, facts and steps in plain words. A fact reads as what its writer does.

export function count(number: number, noun: string): string {
  return `${number.toLocaleString('en-US')} ${noun}${number === 1 ? '' : 's'}`;
}

/** All that a Find shows of an object, as in `running on node-1, requeue bit set`. */
export function objectWords(object: SchedulerObject): string {
  const { state, cause, nodes, exitCode, holdInstance, restarts } = object;
  const ended = state === 'ended';
  const place = (state === 'running' || state === 'stopping') && nodes.length > 0 ? ` on ${nodes.join(' ')}` : '';
  return [
    ended && cause ? `ended (${cause}${exitCode ? `, exit code ${exitCode}` : ''})` : state + place,
    object.foreign && 'not ours',
    !ended && cause === 'node-loss' && 'node lost',
    object.unproven && 'not proven dead',
    holdInstance !== undefined && `under hold ${holdInstance}`,
    object.adminHold && 'held by an administrator',
    object.blocked && 'blocked',
    object.requeueBit && 'requeue bit set',
    restarts > 0 && count(restarts, 'restart'),
  ]
    .filter(Boolean)
    .join(', ');
}

const MOST_LISTED = 2;

/** Of many objects, only the newest live ones are named. */
export function listingWords(objects: readonly SchedulerObject[]): string {
  const named = objects.length > MOST_LISTED && objects.some(isLive) ? objects.filter(isLive) : objects;
  const listed = named.slice(-MOST_LISTED).map((object) => `object ${object.ref} ${objectWords(object)}`);
  if (objects.length > listed.length) listed.push(`${objects.length - listed.length} more`);
  return listed.join('; ') || 'no object';
}

export function factWords(fact: Fact): string {
  switch (fact.kind) {
    case 'observe':
      return `records object ${fact.object.ref} as ${objectWords(fact.object)}`;
    case 'authorize': {
      const why = fact.rule === undefined ? '' : `, by rule ${fact.rule + 1} (${fact.cause})`;
      return `authorizes submission ${fact.submission}${why}`;
    }
    case 'attempt':
      return `decides on attempt ${fact.attempt} of submission ${fact.submission}`;
    case 'reply':
      return replyWords(fact);
    case 'canonical':
      return `makes object ${fact.ref} canonical for submission ${fact.submission}`;
    case 'opening':
      return `decides to open object ${fact.ref}`;
    case 'retire':
      return `retires object ${fact.ref}`;
    case 'stop-job':
      return 'decides to stop every object';
    case 'hold-placed':
      return fact.hold.kind === 'backend'
        ? `places hold ${fact.hold.instance}, due at ${formatClock(fact.hold.until)}`
        : `places a recovery hold (${fact.hold.cause})${fact.hold.awaitsCessation ? ' until the process has ceased' : ''}`;
    case 'hold-call':
      return `decides to ${fact.op === 'hold' ? 'put' : 'lift'} hold ${fact.instance} on object ${fact.ref}`;
    case 'requeue-call':
      return `decides to requeue object ${fact.ref}`;
    case 'restore-call':
      return `decides to restore the bit on object ${fact.ref}`;
    case 'hold-refused':
      return `records that hold ${fact.instance} was refused: ${fact.reason}`;
    case 'hold-released':
      return `releases hold ${fact.instance}`;
    case 'requeue-intent':
      return `records that object ${fact.ref} is to be requeued${fact.force ? ' by force' : ''}`;
    case 'cessation':
      return `records that object ${fact.ref} has ${fact.ceased ? '' : 'not '}ceased`;
    case 'resubmit':
      return `records that submission ${fact.submission} is to be resubmitted`;
    case 'conclude':
      return `states that the job ${fact.outcome}`;
    case 'abandon':
      return `abandons submission ${fact.submission}`;
    case 'cancel':
      return 'records the cancel';
    case 'verified-stopped':
      return `records object ${fact.ref} as verified stopped`;
    case 'outcome':
      return `decides that the job ${fact.outcome} (${fact.cause})`;
    case 'escalate':
      return `escalates ${fact.escalation.kind}`;
    case 'delivered':
      return `records that ${fact.escalation.kind} was delivered`;
    case 'settled':
      return 'settles the job';
  }
}

function replyWords(fact: FactOf<'reply'>): string {
  if (fact.to === 'call') return `records that call ${fact.call} was ${fact.result}`;
  const { answer } = fact;
  const result = answer.result === 'done' ? `made object ${answer.ref}` : `was answered ${answer.result}`;
  return `records that attempt ${fact.attempt} ${result}`;
}

export function stepWords(step: Step): string {
  switch (step.kind) {
    case 'wait':
      return step.wake === NOTHING_DUE ? 'has nothing due' : `is next due at ${formatClock(step.wake)}`;
    case 'stop':
      return `stops object ${step.ref} (${step.detail})`;
    case 'cease':
      return `asks whether object ${step.ref} has ceased`;
    default: {
      const expiry = 'expires' in step ? `, by a call that expires at ${formatClock(step.expires)}` : '';
      return factWords(factFor(step, 0, 0) as Fact) + expiry;
    }
  }
}
