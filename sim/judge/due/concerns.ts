import type { SchedulerObject } from '../../../src/core/objects.js';
import type { EscalationKind, Hold, RecoveryHold } from '../../../src/core/record/facts.js';
import { formatDuration } from '../../../src/core/time.js';
import type { Ledger } from '../ledger.js';
import { obstacleToSettling } from './cleaning.js';
import { isOursAndLive, objectAtWork, type Sight } from './sight.js';
import { awaitsObject, isGateStuck, isHeldByHand } from './submitting.js';

/** Something that needs a person. */
export interface Concern {
  readonly kind: EscalationKind;
  readonly subject: string;
  /** What a message about it has to contain, however it is worded. */
  readonly mentions: readonly (string | undefined)[];
}

/** Those of which nobody has been told yet. */
export function untoldConcerns(sight: Sight): readonly Concern[] {
  const { ledger, header, now } = sight;
  const { latest, personsHold, endedAt } = ledger;
  const concerns: Concern[] = [];
  if (awaitsObject(ledger) && !ledger.terminal && (latest.firstAttemptAt ?? now + 1) + header.unresolvedAge <= now) {
    // An answer to a start of the same pass came after the message was worded.
    const words = latest.refusal && latest.refusal.at < sight.findAt ? latest.refusal.words : undefined;
    const mentions = [formatDuration(header.unresolvedAge), 'abandon', words];
    concerns.push({ kind: 'unresolved-submission', subject: `submission ${ledger.submission}`, mentions });
  }
  for (const { instance, reason } of ledger.refusedHolds)
    concerns.push({ kind: 'hold-refused', subject: `hold ${instance}`, mentions: [reason] });
  if (ledger.recoveryHold && latest.lastHold) concerns.push(...concernsOfRecovery(sight, latest.lastHold));
  if (personsHold && personsHold.until <= now) concerns.push(overdue(`hold ${personsHold.instance}`, personsHold));
  for (const object of sight.objects) addConcernsOf(object, ledger, concerns);
  const object = objectAtWork(sight);
  const block = object && blockOn(ledger, object);
  if (block) concerns.push(block);
  if (endedAt !== undefined && endedAt + header.cleanupDeadline <= now && obstacleToSettling(sight))
    concerns.push(lateCleanup(sight));
  return concerns.length === 0 ? concerns : concerns.filter(({ kind, subject }) => !ledger.hasTold(kind, subject));
}

/** A submission has more than one recovery hold only if its object came back after the first. */
export function subjectOfRecovery({ submission, latest: { recoveryHolds } }: Readonly<Ledger>): string {
  return `submission ${submission}${recoveryHolds > 1 ? `, recovery hold ${recoveryHolds}` : ''}`;
}

export function concernsOfRecovery({ ledger, now }: Sight, hold: RecoveryHold): Concern[] {
  const subject = subjectOfRecovery(ledger);
  const kind = hold.rule === undefined ? 'lost' : 'recovery-hold';
  const concern: Concern = { kind, subject, mentions: [hold.reason, ...waysOut(ledger, hold)] };
  return hold.until <= now ? [concern, overdue(subject, hold)] : [concern];
}

/** What a person can do about a recovery hold, and the nodes that it waits for. */
export function waysOut(ledger: Readonly<Ledger>, { rule, awaitsCessation }: RecoveryHold): readonly string[] {
  if (!awaitsCessation) return rule === undefined ? ['conclude', 'resubmit', 'cancel'] : ['resubmit', 'cancel'];
  const { ref, unprovenOn } = ledger.notesOn(ledger.canonical as string);
  return ['by itself', 'resubmit', unprovenOn.filter((place) => place !== ref).join(', ')];
}

export function lateCleanup({ header }: Sight): Concern {
  return { kind: 'cleanup-overdue', subject: 'job', mentions: [formatDuration(header.cleanupDeadline)] };
}

function overdue(subject: string, { kind, by, since, until }: Hold): Concern {
  return { kind: 'hold-overdue', subject, mentions: [kind, by, formatDuration(until - since)] };
}

function addConcernsOf(object: SchedulerObject, ledger: Readonly<Ledger>, concerns: Concern[]): void {
  const { ref, foreign, adminHold } = object;
  const { retired, strangeRestart } = ledger.notesOn(ref);
  if (foreign) concerns.push({ kind: 'foreign-object', subject: `object ${ref}`, mentions: ['not ours'] });
  if (adminHold && isOursAndLive(object) && !ledger.terminal && !retired)
    concerns.push({ kind: 'admin-hold', subject: `object ${ref}`, mentions: ['administrator'] });
  if (strangeRestart > 0 && !foreign)
    concerns.push({
      kind: 'unexpected-restart',
      subject: `object ${ref} restart ${strangeRestart}`,
      mentions: ['requeue'],
    });
}

/** Each execution is a subject of its own. */
function executionOf({ ref, restarts }: SchedulerObject): string {
  return `object ${ref}${restarts > 0 ? ` restart ${restarts}` : ''}`;
}

function blockOn(ledger: Readonly<Ledger>, object: SchedulerObject): Concern | undefined {
  const { state, blocked, adminHold, reason } = object;
  if (blocked) return { kind: 'blocked', subject: executionOf(object), mentions: ['scheduler', reason] };
  if (isHeldByHand(ledger, object))
    return { kind: 'blocked', subject: `hold on ${executionOf(object)}`, mentions: ['release'] };
  return state === 'gated' && !adminHold && isGateStuck(ledger) ? stuckGate(object) : undefined;
}

export function stuckGate(object: SchedulerObject): Concern {
  return { kind: 'blocked', subject: `gate of ${executionOf(object)}`, mentions: ['gate', object.reason] };
}

/** What is left where a value was missing. */
const GAP = /undefined|NaN|^[ ;:,]| [;:,]|\(\)|[ ;:,]$/;

/** What is wrong with a text for people, as a clause, if anything is. */
export function flawIn(text: string, mentions: readonly (string | undefined)[]): string | undefined {
  if (typeof text !== 'string' || text === '') return 'says nothing';
  const missing = mentions.find((words) => words !== undefined && !text.includes(words));
  if (missing !== undefined) return `does not mention "${missing}": "${text}"`;
  return GAP.test(text) ? `has a gap in it: "${text}"` : undefined;
}
