import type { Header, Rule } from '../../../src/core/record/header.js';
import type { Summary } from '../../../src/core/status/project.js';
import type { Status, SubmissionStatus } from '../../../src/core/status/status.js';
import { reasonOf, statusOf, statusWithoutStore, summaryOf } from '../../world/status.js';
import { flawIn, waysOut } from '../due/concerns.js';
import { isOursAndLive, listed } from '../due/sight.js';
import { isGateStuck, isHeldByHand } from '../due/submitting.js';
import type { Invariant } from '../hooks.js';
import type { Ledger } from '../ledger.js';
import type { ObjectNotes } from '../object-notes.js';
import type { Truth } from '../truth.js';
import { wrongField } from './facts.js';
import { isHeld, transitionsTrue, waitsAs } from './history.js';

export const statusTrue: Invariant = {
  lull: flawAtAGlance,
  returns: flawAtAGlance,
  // The other fields only ever grow, and cost as much as the record is long.
  rest: (world) => flawInStatus(world, statusOf(world)) ?? flawWithoutStore(world, statusWithoutStore(world)),
  commit: transitionsTrue,
};

function flawAtAGlance(world: Truth): string | undefined {
  return flawInSummary(world, summaryOf(world)) ?? flawInReason(world, reasonOf(world));
}

function flawInSummary(world: Truth, { state, cause, unattended, cleanup, hold }: Summary): string | undefined {
  const { ledger, scheduler, store, settings, now } = world;
  const { terminal, latest } = ledger;
  const object = listed(scheduler.listing, ledger.canonical);
  const isRunning = !latest.end && (object?.state === 'running' || object?.state === 'stopping');
  const known = terminal ?? (isHeld(ledger) ? 'held' : isRunning ? 'running' : undefined);
  if (known ? state !== known : !waitsAs(ledger, state))
    return `Status says that the job is ${state}, but it is ${known ?? 'not'}.`;
  if (cleanup !== (ledger.cancelled && !ledger.settled ? 'pending' : 'clear'))
    return `Status wrongly says that the clean-up is ${cleanup}.`;
  const needsAttention = settings.leases && !terminal && store.job.header.plan.rules.length > 0;
  if (unattended !== (needsAttention && now >= store.ownership.expires))
    return `Status wrongly says unattended: ${unattended}.`;
  const trueCause = ledger.cause ?? latest.end?.cause ?? object?.cause;
  if (cause !== trueCause) return `Status says that the cause is ${cause ?? 'none'}, but it is ${trueCause ?? 'none'}.`;
  const inForce = ledger.recoveryHold ? latest.lastHold : ledger.personsHold;
  if (!hold || !inForce) return hold === inForce ? undefined : `Status wrongly shows ${hold ? 'a' : 'no'} hold.`;
  const { kind, by, since, until, reason } = inForce;
  const overdue = until <= now + settings.personSkew;
  const isRight =
    hold.kind === kind && hold.by === by && hold.since === since && hold.until === until && hold.reason === reason;
  if (isRight && hold.overdue === overdue) return undefined;
  return wrongField('The hold in Status', hold, { kind, by, since, until, reason, overdue });
}

/** For a Status that was made of the record and of the scheduler as they are now. */
export function flawInStatus(world: Truth, status: Status): string | undefined {
  const { ledger, store } = world;
  const wrong = wrongAsSubmitted(status, store.job.header, ledger.firings);
  if (wrong) return `Status does not have the ${wrong} of the job.`;
  return (
    flawInSummary(world, status) ??
    flawInSubmissions(world, status) ??
    flawInHistory(world, status) ??
    flawInEscalations(ledger, status) ??
    flawInReason(world, status.reason)
  );
}

function wrongAsSubmitted(status: Status, header: Header, firings: readonly number[]): string | undefined {
  if (status.job !== header.id || status.name !== header.name || status.level !== 'job') return 'id, name and level';
  if (status.supersedes !== header.supersedes || status.checkpoint !== header.checkpoint) return 'settings';
  if (status.cluster !== (header.cluster ?? '')) return 'cluster';
  const { rules, identityWeakened } = header.plan;
  if (status.plan?.identityWeakened !== identityWeakened || status.plan.rules.length !== rules.length) return 'plan';
  const isRight = status.plan.rules.every((shown, index) => {
    const rule = rules[index] as Rule;
    const isSame =
      shown.do === rule.do && shown.times === rule.times && shown.after === rule.after && shown.for === rule.for;
    return (
      isSame &&
      isSameList(shown.on, rule.on) &&
      isSameList(shown.exitCodes, rule.exitCodes) &&
      shown.firings === (firings[index] ?? 0)
    );
  });
  return isRight ? undefined : 'rules and their firings';
}

function flawInSubmissions({ ledger, scheduler }: Truth, { submissions }: Status): string | undefined {
  if (submissions.length !== ledger.submission)
    return `Status lists ${submissions.length} submissions, of ${ledger.submission}.`;
  const chosen: (ObjectNotes | undefined)[] = new Array(submissions.length + 1);
  for (const notes of ledger.notes) chosen[notes.chosenFor] ??= notes;
  for (let n = 1; n <= submissions.length; n++) {
    const shown = submissions[n - 1] as SubmissionStatus;
    const notes = chosen[n];
    const object = listed(scheduler.listing, notes?.ref);
    // Only a person can end a submission that has no object.
    const abandoned = n < ledger.submission ? !notes : ledger.abandoned;
    if (shown.n !== n || shown.canonical !== notes?.ref || shown.abandoned !== abandoned)
      return wrongField('A submission in Status', shown, { n, canonical: notes?.ref, abandoned });
    if (
      shown.executions.length !== (object ? 1 : 0) ||
      shown.executions[0] !== object ||
      shown.last !== (object ?? notes?.seen)
    ) {
      const flaw = wrongField('A submission in Status', shown, {
        executions: object ? [object] : [],
        last: object ?? notes?.seen,
      });
      if (flaw) return flaw;
    }
  }
  return undefined;
}

/** Each transition was judged as it was made. Here they must all be there, in order, and no others. */
function flawInHistory({ ledger, store }: Truth, { history }: Status): string | undefined {
  let [index, recoveries, endings] = [history.length, 0, 0];
  for (let link = store.job.history; link; link = link.rest) {
    const { from, to, cause, submission, at } = link.first;
    const event = history[--index];
    const isSame = event?.from === from && event.to === to && event.cause === cause && event.submission === submission;
    if (!isSame || event.at !== at || event.level !== 'job')
      return `The history in Status lacks the transition into ${to}.`;
    if (to === 'recovering') recoveries++;
    else if (to !== 'held') endings++;
  }
  const isWhole =
    index === 0 && recoveries === Math.max(0, ledger.submission - 1) && endings === (ledger.terminal ? 1 : 0);
  return isWhole ? undefined : "The history in Status does not have one event for each of the record's transitions.";
}

function flawInEscalations(ledger: Readonly<Ledger>, { escalations }: Status): string | undefined {
  const raised = ledger.told.length;
  if (escalations.length === raised && escalations.every(({ kind, subject }) => ledger.hasTold(kind, subject)))
    return undefined;
  return `Status lists ${escalations.length} escalations, which are not the ${raised} that were raised.`;
}

function flawInReason(world: Truth, reason: string): string | undefined {
  const expected = reasonFor(world);
  if (expected === reason) return undefined;
  if (typeof expected === 'string') return wrongField('Status', { reason }, { reason: expected });
  const flaw = flawIn(reason, expected);
  return flaw && `The reason in Status ${flaw}.`;
}

/** The scheduler's own words, or what a sentence of the core's has to mention. */
function reasonFor({ ledger, scheduler }: Truth): string | (string | undefined)[] {
  const { latest, terminal, cause, canonical } = ledger;
  const object =
    canonical === undefined ? undefined : (listed(scheduler.listing, canonical) ?? ledger.notesOn(canonical).seen);
  if (cause === 'lost') return [ledger.concludedBy];
  if (terminal && cause !== 'submit-refused') return terminal === 'failed' ? (object?.reason ?? '') : '';
  if (canonical === undefined) return latest.refusal?.words ?? '';
  if (ledger.recoveryHold && latest.lastHold) return [object?.reason, ...waysOut(ledger, latest.lastHold)];
  if (ledger.personsHold || !object || !isOursAndLive(object)) return '';
  if (isHeldByHand(ledger, object)) return ['release'];
  return object.reason ?? (object.state === 'gated' && isGateStuck(ledger) ? ['gate'] : '');
}

function flawWithoutStore({ scheduler, store }: Truth, status: Status): string | undefined {
  const state = scheduler.listing.some(isOursAndLive) ? 'running' : 'pending';
  if (status.job !== store.job.header.id || status.level !== 'object-only' || status.state !== state)
    return wrongField('With no store, Status', status, { job: store.job.header.id, level: 'object-only', state });
  const { name, cause, reason, unattended, hold, plan, supersedes, checkpoint, cluster } = status;
  const hasMore = name || cause || reason || unattended || hold || plan || supersedes || checkpoint || cluster;
  const listedItems = status.submissions.length + status.history.length + status.escalations.length;
  return hasMore || listedItems > 0 || status.cleanup !== 'clear'
    ? 'With no store, Status says more than a Find can show.'
    : undefined;
}

function isSameList<Item>(one: readonly Item[] | undefined, other: readonly Item[] | undefined): boolean {
  return one === other || `${one}` === `${other}`;
}
