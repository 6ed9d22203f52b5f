import { type EndCause, isLive, shown } from '../objects.js';
import { lookUp } from '../record/collections.js';
import type { Rule } from '../record/header.js';
import { isTerminal, type Job, requeuesHaveExpired } from '../record/job.js';
import type { End } from '../record/submission.js';
import { DEFAULT_HOLD, type Duration, type Instant } from '../time.js';
import type { Turn } from './turn.js';

/** What the plan says of the canonical execution's end. */
export type Verdict = { readonly cause: EndCause } & Readonly<
  | { do: 'finish' }
  | { do: 'resubmit'; rule: number; notBefore: Instant | undefined }
  | { do: 'hold'; rule: number | undefined; awaitsCessation: boolean; duration: Duration }
>;

/** Undefined while the execution goes on or may do so again, and once its end has been answered. */
export function verdictOf(turn: Turn): Verdict | undefined {
  const { job } = turn;
  if (isTerminal(job) || job.recoveryHold || job.latest?.resubmittedFrom) return undefined;
  const end = job.latest?.end ?? unseenEnd(turn);
  if (!end) return undefined;
  const { cause } = end;
  const { rules } = job.header.plan;
  const index = rules.findIndex((rule, at) => covers(rule, end) && (job.firings[at] as number) < rule.times);
  const rule = rules[index];
  if (!rule) {
    // A job that nobody saw end may well have succeeded, so a person is asked.
    if (cause === 'lost') return { cause, do: 'hold', rule: undefined, awaitsCessation: false, duration: DEFAULT_HOLD };
    return { cause, do: 'finish' };
  }
  if (rule.do === 'hold' || mayStillWrite(job, end)) {
    return { cause, do: 'hold', rule: index, awaitsCessation: rule.do === 'resubmit', duration: rule.for };
  }
  if (mayWriteAgain(turn)) return undefined;
  const backsOff = rule.after > 0 && cause !== 'lost';
  return { cause, do: 'resubmit', rule: index, notBefore: backsOff ? end.at + rule.after : undefined };
}

/** The end of a canonical object that this Find no longer shows. */
function unseenEnd({ job, objects, findAt }: Turn): End | undefined {
  const ref = job.latest?.canonical;
  if (ref === undefined || shown(objects, ref)) return undefined;
  const fencedAt = lookUp(job.objects, ref)?.fencedAt;
  const cause = fencedAt === undefined ? 'lost' : 'node-loss';
  return { cause, exitCode: undefined, at: fencedAt ?? findAt, provenDead: false };
}

function covers(rule: Rule, { cause, exitCode }: End): boolean {
  return rule.on.includes(cause) && (!rule.exitCodes || (exitCode !== undefined && rule.exitCodes.includes(exitCode)));
}

function mayStillWrite({ header, latest, objects }: Job, end: End): boolean {
  if (header.checkpoint !== 'shared') return false;
  // An object that was revived after its end can leave a process behind in turn.
  const recorded = latest?.canonical === undefined ? undefined : lookUp(objects, latest.canonical);
  return (recorded?.unprovenOn.length ?? 0) > 0 || (!end.provenDead && !latest?.cessation?.ceased);
}

/** Only the latest submission's process can be waited for, so it stays the latest while a requeue may revive it. */
function mayWriteAgain({ job, objects, findAt }: Turn): boolean {
  if (job.header.checkpoint !== 'shared') return false;
  const object = shown(objects, job.latest?.canonical);
  return !requeuesHaveExpired(job, findAt) || (object !== undefined && isLive(object));
}
