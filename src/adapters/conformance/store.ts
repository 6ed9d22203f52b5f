import assert from 'node:assert/strict';
import { ConflictError, NotFoundError, NotOwnerError } from '../../core/errors.js';
import type { Lease, Owner, Records } from '../../core/ports.js';
import type { Fact } from '../../core/record/facts.js';
import { type Duration, SECOND } from '../../core/time.js';
import { AWKWARD_TEXT, sampleFacts, sampleHeader } from './store-sample.js';

/** Each case needs one of its own. */
export interface StoreFixture<Port = Records & Owner> {
  /** An empty store. */
  readonly store: Port;
  /** A second client of the same records, where there can be one. */
  readonly other?: Port;
  /** Lets this much time pass on the store's clock. A real sleep will do: no case asks for more than 5 s. */
  elapse(duration: Duration): void | Promise<void>;
}

export interface StoreCase<Port = Records & Owner> {
  readonly name: string;
  /** Rejects if the store breaks the port's contract. */
  run(fixture: StoreFixture<Port>): Promise<void>;
}

const JOB = 'job';
const LEASE = 4 * SECOND;
const RACERS = [0, 1, 2, 3, 4, 5, 6, 7];

/** What every store must do. */
export const recordsCases = casesOf<Records>({
  'a new record has its header, and no facts or labels': async ({ other }) => {
    assertSame(await other.read(JOB), { header: sampleHeader(JOB), facts: [], labels: {} });
  },
  'creating an id again conflicts, and changes nothing': async ({ store, other }) => {
    await store.commit(JOB, 0, fact(1));
    await assert.rejects(other.create({ ...sampleHeader(JOB), name: 'another' }), ConflictError);
    assertSame(await store.read(JOB), { header: sampleHeader(JOB), facts: [fact(1)], labels: {} });
  },
  'of racing creations, one wins': async ({ client }) => {
    const winner = await winnerOf((racer) => client(racer).create({ ...sampleHeader('raced'), name: `${racer}` }));
    assert.equal((await client(0).read('raced')).header.name, `${winner}`);
  },
  'a call on a job with no record is not found': async ({ store }) => {
    await assert.rejects(store.read('missing'), NotFoundError);
    await assert.rejects(store.commit('missing', 0, fact(1)), NotFoundError);
    await assert.rejects(store.setLabels('missing', { a: 'b' }), NotFoundError);
    assertSame(await store.list(), [JOB]);
  },
  'facts of every kind come back as they were committed, in order': async ({ store, other }) => {
    const facts = sampleFacts();
    for (const [revision, each] of facts.entries()) await store.commit(JOB, revision, each);
    assertSame((await other.read(JOB)).facts, facts);
  },
  'a read after a revision gives only the later facts': async ({ store, other }) => {
    for (const revision of [0, 1, 2]) await store.commit(JOB, revision, fact(revision));
    assertSame((await other.read(JOB, 1)).facts, [fact(1), fact(2)]);
    assertSame(await other.read(JOB, 3), { header: sampleHeader(JOB), facts: [], labels: {} });
  },
  'what a read returned does not change afterwards': async ({ store }) => {
    const { facts, labels } = await store.read(JOB);
    await store.commit(JOB, 0, fact(1));
    await store.setLabels(JOB, { a: 'b' });
    assertSame({ facts, labels }, { facts: [], labels: {} });
  },
  'a commit at an earlier or a later revision conflicts, and writes nothing': async ({ store, other }) => {
    await store.commit(JOB, 0, fact(1));
    await assert.rejects(other.commit(JOB, 0, fact(2)), ConflictError);
    await assert.rejects(other.commit(JOB, 2, fact(3)), ConflictError);
    assertSame((await store.read(JOB)).facts, [fact(1)]);
  },
  'of racing commits at one revision, one wins': async ({ client }) => {
    const winner = await winnerOf((racer) => client(racer).commit(JOB, 0, fact(racer)));
    assertSame((await client(0).read(JOB)).facts, [fact(winner)]);
  },
  'ids that differ only in case or punctuation name different records': async ({ store }) => {
    for (const id of ['JOB', 'j_b', 'job.']) await store.create(sampleHeader(id));
    await store.commit('JOB', 0, fact(1));
    for (const id of [JOB, 'j_b', 'job.']) assertSame((await store.read(id)).facts, []);
  },
  'a list is in order of creation': async ({ store, other }) => {
    for (const id of ['z', '10', '9', 'a']) await store.create(sampleHeader(id));
    await store.setLabels('z', { a: 'b' });
    assertSame(await other.list(), [JOB, 'z', '10', '9', 'a']);
  },
  'a list leaves out the jobs that have a label, whatever its value': async ({ store, other }) => {
    for (const id of ['a', 'b']) await store.create(sampleHeader(id));
    await store.setLabels('a', { settled: '' });
    await store.setLabels('b', { state: 'settled' });
    assertSame(await other.list({ withoutLabel: 'settled' }), [JOB, 'b']);
    assertSame(await other.list({ withoutLabel: 'constructor' }), [JOB, 'a', 'b']);
  },
  'labels add up, the later value stands, and the revision stays': async ({ store, other }) => {
    await store.setLabels(JOB, { a: '1', b: '2' });
    await other.setLabels(JOB, { b: AWKWARD_TEXT, c: '3' });
    await store.commit(JOB, 0, fact(1));
    assertSame((await store.read(JOB)).labels, { a: '1', b: AWKWARD_TEXT, c: '3' });
  },
});

/** What a store with Owner must do as well. */
export const ownerCases = casesOf<Records & Owner>({
  'a lease on a job with no record is not found': async ({ store }) => {
    await assert.rejects(store.acquire('missing', 'a', LEASE), NotFoundError);
    await assert.rejects(store.release('missing', { holder: 'a', epoch: 1 }), NotFoundError);
    await assert.rejects(store.owner('missing'), NotFoundError);
  },
  'a lease keeps others out of its own job alone': async ({ store, other }) => {
    assert.equal(await other.owner(JOB), undefined);
    await leaseFor(store, 'a');
    assert.equal(await other.acquire(JOB, 'b', LEASE), undefined);
    assert.equal(await other.owner(JOB), 'a');
    await store.create(sampleHeader('second'));
    assert.ok(await other.acquire('second', 'b', LEASE));
  },
  'of racing holders, one gets the lease': async ({ client }) => {
    const leases = await Promise.all(RACERS.map((racer) => client(racer).acquire(JOB, `${racer}`, LEASE)));
    assertSame(
      leases.flatMap((lease) => lease?.holder ?? []),
      [await client(0).owner(JOB)],
    );
  },
  'a renewal extends the lease and keeps its epoch': async ({ store, other, elapse }) => {
    const lease = await leaseFor(store, 'a');
    await elapse(0.6 * LEASE);
    assertSame(await leaseFor(store, 'a'), lease);
    await elapse(0.6 * LEASE);
    assert.equal(await other.acquire(JOB, 'b', LEASE), undefined);
  },
  'running out alone does not end an epoch': async ({ store, elapse }) => {
    const lease = await leaseFor(store, 'a');
    await elapse(1.1 * LEASE);
    assert.equal(await store.owner(JOB), undefined);
    await store.commit(JOB, 0, fact(1), lease);
    assertSame(await leaseFor(store, 'a'), lease);
  },
  'a takeover fences the old lease, whatever the revision': async ({ store, other, elapse }) => {
    const old = await leaseFor(store, 'a');
    await elapse(1.1 * LEASE);
    const taken = await leaseFor(other, 'b');
    assert.ok(taken.epoch > old.epoch, 'the epoch must rise');
    await assert.rejects(store.commit(JOB, 0, fact(1), old), NotOwnerError);
    await assert.rejects(store.commit(JOB, 7, fact(1), old), NotOwnerError);
    await other.commit(JOB, 0, fact(2), taken);
    await assert.rejects(other.commit(JOB, 0, fact(3), taken), ConflictError);
    assertSame((await store.read(JOB)).facts, [fact(2)]);
  },
  'a commit with no lease is written while another holds one': async ({ store, other }) => {
    await leaseFor(store, 'a');
    await other.commit(JOB, 0, fact(1));
    assertSame((await store.read(JOB)).facts, [fact(1)]);
    assert.equal(await store.owner(JOB), 'a');
  },
  'a release ends the epoch and frees the job at once': async ({ store, other }) => {
    const lease = await leaseFor(store, 'a');
    await store.release(JOB, lease);
    await assert.rejects(store.commit(JOB, 0, fact(1), lease), NotOwnerError);
    assert.ok((await leaseFor(other, 'b')).epoch > lease.epoch, 'the epoch must rise');
  },
  'an ended lease can neither release nor commit, even once its holder is back': async ({ store }) => {
    const old = await leaseFor(store, 'a');
    await store.release(JOB, old);
    await leaseFor(store, 'a');
    await store.release(JOB, old);
    assert.equal(await store.owner(JOB), 'a');
    await assert.rejects(store.commit(JOB, 0, fact(1), old), NotOwnerError);
  },
});

export const storeCases: readonly StoreCase[] = [...recordsCases, ...ownerCases];

interface Stage<Port> extends Required<StoreFixture<Port>> {
  /** The two clients by turns. */
  client(racer: number): Port;
}

/** Each case begins with the record of `JOB` created. */
function casesOf<Port extends Records>(
  bodies: Readonly<Record<string, (stage: Stage<Port>) => Promise<void>>>,
): readonly StoreCase<Port>[] {
  return Object.entries(bodies).map(([name, body]) => ({
    name,
    async run(fixture) {
      const { store, other = store } = fixture;
      await store.create(sampleHeader(JOB));
      const client = (racer: number) => (racer % 2 === 0 ? store : other);
      await body({ store, other, client, elapse: (duration) => fixture.elapse(duration) });
    },
  }));
}

function fact(at: number): Fact {
  return { kind: 'stop-job', at };
}

/** As JSON: a store need not keep a field whose value is undefined. */
function assertSame(actual: unknown, expected: unknown): void {
  assert.deepEqual(JSON.parse(JSON.stringify(actual)), JSON.parse(JSON.stringify(expected)));
}

async function leaseFor(store: Owner, holder: string): Promise<Lease> {
  const lease = await store.acquire(JOB, holder, LEASE);
  assert.ok(lease, `${holder} must get the lease`);
  assert.equal(lease.holder, holder);
  return lease;
}

async function winnerOf(attempt: (racer: number) => Promise<void>): Promise<number> {
  const results = await Promise.allSettled(RACERS.map(attempt));
  for (const result of results) {
    if (result.status === 'rejected') assert.ok(result.reason instanceof ConflictError, result.reason);
  }
  const winners = RACERS.filter((racer) => results[racer]?.status === 'fulfilled');
  assert.equal(winners.length, 1, `${winners.length} racers won`);
  return winners[0] as number;
}
