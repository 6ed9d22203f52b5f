import { basename } from 'node:path';
import { newJob } from '../../src/core/record/job.js';
import type { Instant } from '../../src/core/time.js';
import type { Violation } from '../judge/hooks.js';
import { isClaimName } from '../story/claims.js';
import { type Failure, Run } from '../story/simulate.js';
import { formatClock } from '../world/clock.js';
import type { Snapshot } from '../world/trace.js';
import type { Provenance } from './origin.js';
import type { Interlude, Shown } from './shown.js';
import { type Source, sourcesOf, sourcesOfClaim } from './sources.js';
import type { Wording } from './words/events.js';

/** A run that kept its trace, or a real job's record with what its audit found. */
export type Traced = Pick<Run, 'trace'> &
  Partial<Pick<Run, 'tracedFrom' | 'violation' | 'failures' | 'events' | 'world'>> & {
    readonly violations?: readonly Violation[];
  };

/** One thing that went wrong. */
export interface Mark {
  /** The invariant, or the kind of the story's failure. */
  readonly name: string;
  readonly message: string;
  readonly at: Instant;
  readonly sources: readonly Source[];
  readonly violation: Violation | undefined;
  /** Its index in what is shown. Undefined if the run is too long for that part of it to be kept. */
  readonly index: number | undefined;
}

interface Unplaced extends Omit<Mark, 'index'> {
  /** How many of the trace's events had happened. */
  readonly after: number;
  /** Undefined if the last of those events is to blame. */
  readonly words: Wording | undefined;
  readonly changes?: Partial<Snapshot>;
}

/** All that went wrong, in order, and the run's events with an interlude for each mark that is on none of them. */
export function withMarks(run: Traced, origin: Provenance): { shown: Shown[]; marks: Mark[] } {
  const { trace, tracedFrom = 0, failures = [] } = run;
  const unplaced = [
    ...failures.filter(({ kind }) => kind !== 'violation').map((failure) => ofSetback(run, failure, origin)),
    ...violationsOf(run).map((violation) => ofViolation(run, violation, origin)),
  ].sort((one, other) => one.after - other.after || Number(!other.words) - Number(!one.words) || one.at - other.at);
  const shown: Shown[] = [];
  let copied = 0;
  const copyUpTo = (end: number) => {
    for (; copied < end; copied++) shown.push(trace[copied] as Shown);
  };
  const marks = unplaced.map(({ after, words, changes, ...mark }): Mark => {
    const snapshot = after === 0 && tracedFrom === 0 ? firstSnapshotOf(run) : trace[after - 1]?.snapshot;
    if (!snapshot) return { ...mark, index: undefined };
    copyUpTo(after);
    if (words) {
      const interlude: Interlude = { kind: 'interlude', at: mark.at, snapshot: { ...snapshot, ...changes }, ...words };
      shown.push(interlude);
    }
    return { ...mark, index: shown.length - 1 };
  });
  copyUpTo(trace.length);
  return { shown, marks };
}

/** The one that the verdict names comes first. */
export function violationsOf({ violation, world, violations = world?.violations ?? [] }: Traced): Violation[] {
  const others = violations.filter(({ invariant }) => invariant !== violation?.invariant);
  return violation ? [violation, ...others] : others;
}

function ofViolation({ trace, tracedFrom = 0 }: Traced, violation: Violation, origin: Provenance): Unplaced {
  const { invariant: name, message, at, afterEvent, owner } = violation;
  const index = violation.event - tracedFrom;
  const mark = { name, message, at, sources: sourcesOfClaim(violation, origin), violation };
  // An event in which the code under test threw is not in the trace, so the one before it may stand in.
  const culprit = index === trace.length ? index - 1 : index;
  const event = trace[culprit];
  if (event && !afterEvent && formatClock(event.at) === formatClock(at))
    return { ...mark, after: culprit + 1, words: undefined };
  const [[where] = []] = sourcesOfClaim(violation, withoutFolders(origin));
  const broken = isClaimName(name) ? `the claim "${name}"` : name;
  const words = { who: 'judge', what: `finds ${broken} broken${where ? ` (${where})` : ''}`, result: '' };
  return afterEvent ? { ...mark, after: index + 1, words, changes: { owner } } : { ...mark, after: index, words };
}

function ofSetback(run: Traced, failure: Failure, origin: Provenance): Unplaced {
  const { trace, tracedFrom = 0 } = run;
  const { kind: name, at, job, events = run.events ?? trace.length, owner } = failure;
  const isOfAnother = job !== undefined && job !== run.world?.store.job.header.id;
  const message = isOfAnother ? `job ${job}: ${failure.message}` : failure.message;
  const [[where]] = sourcesOf(failure, withoutFolders(origin)) as [Source];
  return {
    ...{ name, message, at, sources: sourcesOf(failure, origin), violation: undefined },
    after: isOfAnother ? trace.findLastIndex((event) => event.at <= at) + 1 : events - tracedFrom,
    words: { who: 'story', what: `fails (${where})`, result: message },
    changes: job === undefined || isOfAnother ? {} : { owner },
  };
}

/** A row has no room for a whole path. */
function withoutFolders(origin: Provenance): Provenance {
  return { ...origin, file: origin.file && basename(origin.file) };
}

function firstSnapshotOf({ trace, world }: Traced): Snapshot | undefined {
  const header = (world?.store.job ?? trace[0]?.snapshot.job)?.header;
  return header && { job: newJob(header), objects: [], zombies: [], unreachable: [], owner: undefined };
}

/** On a stack, the run as the job of that failure saw it. A story may have turned to another job since. */
export function inJobOf(run: Run, failure: Failure | undefined): Run {
  const world = failure?.job === undefined ? run.world : run.world.ofJob(failure.job);
  return world === run.world ? run : new Run(world, undefined, run.failures, run.remarks);
}

/** The job in which an invariant broke, or else that of the first failure. */
export function inJobAtFault(run: Run): Run {
  return run.violation ? run : inJobOf(run, run.failures[0]);
}
