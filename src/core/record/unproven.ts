import { isLive, placesOf, type Ref, type SchedulerObject } from '../objects.js';
import { itemsOf, lookUp } from './collections.js';
import type { Job } from './job.js';
import type { RecordedObject } from './recorded-object.js';

// What the record knows of processes that may have outlived their objects. The scheduler forgets them at the purge.

export function withPlacesOf(object: Pick<SchedulerObject, 'ref' | 'nodes'>, places: readonly string[]): string[] {
  return [...new Set([...places, ...placesOf(object)])];
}

/** A sighting vouches only for the nodes that it names: an earlier execution may have been left on others. */
export function withoutPlacesOf({ ref, nodes }: SchedulerObject, places: readonly string[]): string[] {
  return places.filter((place) => place !== ref && !nodes.includes(place));
}

/** The objects that could have run, and are not known to have left no process behind. */
export function notProvenDead(job: Job): RecordedObject[] {
  const chosen: (Ref | undefined)[] = [job.latest, ...itemsOf(job.earlier)].map((submission) => submission?.canonical);
  return chosen.flatMap((ref) => {
    const recorded = ref === undefined ? undefined : lookUp(job.objects, ref);
    return recorded && (recorded.unprovenOn.length > 0 || isLastSeenLive(recorded)) ? [recorded] : [];
  });
}

export function isLastSeenLive(recorded: RecordedObject): recorded is RecordedObject & { seen: SchedulerObject } {
  return recorded.seen !== undefined && isLive(recorded.seen);
}
