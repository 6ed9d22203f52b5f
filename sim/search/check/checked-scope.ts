import { MOST_SUPERVISORS } from '../../world/settings.js';
import { checkedBounds, ScopeError, spelled, triesDowntime } from '../bounds.js';
import { checkWhole, MOST_SHARDS } from '../campaign/seeds.js';
import type { Delays } from './delays.js';
import { SCOPE_WORDS, type Scope } from './scope.js';

/** The scope with its words spelled as the search spells them. Throws a `ScopeError` if it cannot be searched. */
export function checkedScope(scope: Omit<Scope, 'delays'> & { readonly delays?: string | undefined }): Scope {
  const { disturbances, supervisors = 1, shard } = scope;
  if (!Number.isInteger(disturbances) || disturbances < 0)
    throw new ScopeError(`disturbances must be a whole number, not ${disturbances}`);
  if (!Number.isInteger(supervisors) || supervisors < 1 || supervisors > MOST_SUPERVISORS) {
    throw new ScopeError(`supervisors must be from 1 to ${MOST_SUPERVISORS}, not ${supervisors}`);
  }
  if (shard !== undefined)
    checkWhole('shard.index', shard?.index, 1, checkWhole('shard.of', shard?.of, 1, MOST_SHARDS));
  if (shard && shard.of > 1 && disturbances === 0)
    throw new ScopeError('with no disturbances there is nothing to share out among shards');
  if (scope.from && scope.configurations)
    throw new ScopeError('a story brings its own job and world, so it takes no configurations');
  const checked = {
    ...scope,
    delays:
      scope.delays === undefined
        ? undefined
        : (spelled('choice of delays', [scope.delays], SCOPE_WORDS.delays)?.[0] as Delays),
    ...checkedBounds(scope),
    without: spelled('reduction', scope.without, SCOPE_WORDS.without),
    with: spelled('reduction', scope.with, SCOPE_WORDS.without),
    configurations: spelled('configuration', scope.configurations, SCOPE_WORDS.configurations),
  };
  if (checked.delays === 'all' && scope.from?.within && checked.longest === undefined && triesDowntime(checked))
    throw new ScopeError(
      'a crash, a pause or an outage of any length outlasts any within; with all delays, give longest too',
    );
  if (checked.configurations?.length === 0)
    throw new ScopeError(`configurations is empty, which leaves nothing to check; for all, leave it out`);
  const both = checked.with?.find((name) => checked.without?.includes(name));
  if (both) throw new ScopeError(`the search cannot be both with and without ${both}`);
  return checked;
}
