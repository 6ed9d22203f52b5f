import { isDeepStrictEqual } from 'node:util';
import type { Header } from './header.js';

/**
 * Whether submitting `given` asks for nothing but what is recorded. A record from before jobs had a cluster was also
 * made before the backend had a default for `checkpoint`, so it matches a spec that leaves that to the default.
 */
export function isSameSpec(recorded: Header, given: Header, namesCheckpoint = true): boolean {
  if (recorded.cluster !== undefined) return isDeepStrictEqual(specOf(recorded), specOf(given));
  const checkpoint = namesCheckpoint || given.cluster === undefined ? given.checkpoint : recorded.checkpoint;
  return isDeepStrictEqual(specOf(recorded), specOf({ ...given, cluster: undefined, checkpoint }));
}

/** What the person gave, as a store would return it. */
function specOf({ callBound: _bound, submittedAt: _at, plan, ...given }: Header): unknown {
  return JSON.parse(JSON.stringify({ ...given, rules: plan.rules }));
}
