import type { Ref, SchedulerObject } from '../../../src/core/objects.js';
import type { Zombie } from '../../world/scheduler.js';

/** What was true between a call to an adapter and its return. */
export interface Window {
  /** The job's objects at each moment. */
  readonly listings: readonly (readonly SchedulerObject[])[];
  /** The last view of each object that the job has had. */
  readonly lastViews: ReadonlyMap<Ref, SchedulerObject>;
  /** Other views that are as good as this one. Undefined is for leaving it out. */
  alsoTrue(truth: SchedulerObject): readonly (SchedulerObject | undefined)[];
  /** Those that lived through all of it. */
  readonly zombies: readonly Zombie[];
  /** Some node, of any job, has been in trouble, so an adapter may doubt more than it needs to. */
  readonly mayDoubtNodes: boolean;
}

/** An object's views in a window. Undefined stands for a moment at which it was not there. */
export function viewsOf({ listings }: Window, ref: Ref): (SchedulerObject | undefined)[] {
  return listings.map((listing) => listing.find((object) => object.ref === ref && !object.foreign));
}

/** The job's own objects that were there, and fit, at every moment. */
export function throughout(window: Window, fits: (object: SchedulerObject) => boolean): SchedulerObject[] {
  return (window.listings[0] ?? []).filter(({ ref }) => viewsOf(window, ref).every((view) => view && fits(view)));
}

/** A safe answer that is behind the truth. It is allowed for a while. */
export const LAGS = Symbol('lags');
/** A sentence that says what is untrue, if anything is. */
export type Verdict = string | typeof LAGS | undefined;
