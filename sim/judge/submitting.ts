import type { Header } from '../../src/core/record/header.js';
import type { PortRequest, Result } from '../../src/core/requests.js';
import type { Actor } from '../world/actor.js';
import type { Truth } from './truth.js';

/** Stands for the store's own words about a record that it does not have. */
export const NO_RECORD = 'no such job';

/**
 * What a person's refusal would have to mention, now that this request of theirs has landed, or undefined if they have
 * been told nothing against their order. Only a submit, or a missing record, gives such a ground.
 */
export function groundAfter(world: Truth, person: Actor, request: PortRequest, result: Result): string | undefined {
  const order = 'order' in person.machine ? person.machine.order : undefined;
  if (request.kind === 'ceased')
    return result.kind === 'answered' && result.ceased ? undefined : `object ${request.ref}`;
  if (request.kind !== 'read' || (result.kind !== 'record' && result.kind !== 'not-found')) return undefined;
  if (order?.kind !== 'submit') return result.kind === 'record' ? undefined : NO_RECORD;
  const { header } = order;
  // A successor looks its own id up after a denial, in case it is recorded already.
  if (request.job === header.id) return result.kind === 'record' ? clash(result.job.header, header) : person.ground;
  return result.kind === 'not-found' ? NO_RECORD : world.ledger.settled ? undefined : 'not settled';
}

/** A story's specs differ only in these. A record with no cluster is from before jobs had one, and fits any. */
function clash(recorded: Header, given: Header): string | undefined {
  if (recorded.cluster !== undefined && recorded.cluster !== given.cluster) return `on cluster ${recorded.cluster}`;
  return recorded.name === given.name ? undefined : 'another spec';
}
