import { MemoryStore } from '../../../src/adapters/memory.js';
import { SqliteStore } from '../../../src/adapters/sqlite/store.js';
import type { Lease } from '../../../src/core/ports.js';
import type { Header } from '../../../src/core/record/header.js';
import { MINUTE } from '../../../src/core/time.js';
import { resultOf } from './contract.js';
import { brief, isSameData } from './data.js';
import type { Method, Outcome } from './port-call.js';
import type { StackWorld } from './stack-world.js';

// In a run, two calls on one record seldom meet within an instant. Here they always do, on records made for the purpose.

type AnyStore = MemoryStore | SqliteStore;
type Call = readonly [Method, (store: AnyStore, job: string, lease: Lease) => Promise<unknown>];
type Made = readonly [Call, Outcome];

const CALLS: readonly Call[] = [
  ['commit', (store, job) => store.commit(job, 0, { kind: 'stop-job', at: 0 })],
  ['commit', (store, job, lease) => store.commit(job, 0, { kind: 'stop-job', at: 1 }, lease)],
  ['acquire', (store, job) => store.acquire(job, 'second', MINUTE)],
  ['releaseLease', (store, job, lease) => store.release(job, lease)],
  ['setLabels', (store, job) => store.setLabels(job, { tried: 'yes' })],
  ['read', (store, job) => store.read(job)],
];
const MEETINGS = ['in one process', 'in two processes', 'in a transaction that failed'] as const;
/** No job's id has a space. */
const PREFIX = 'crowd ';

/** Two calls that meet must give, and leave, what they would one after the other. Says what went wrong, if anything did. */
export async function crowdedStore({ deployment, store: { job }, events }: StackWorld): Promise<string | undefined> {
  const { disk, caretaker } = deployment;
  const connection = disk.connectionFor(caretaker.process, () => {});
  let failsNextCommit = false;
  const execute = (sql: string) => {
    if (sql !== 'COMMIT' || !failsNextCommit) return connection.execute(sql);
    failsNextCommit = false;
    throw new Error('disk I/O error');
  };
  const open = () => SqliteStore.over({ ...connection, execute }, caretaker.process);
  const [store, other] = [await open(), await open()];
  const first = CALLS[events % CALLS.length] as Call;
  const problems: (string | undefined)[] = [];
  for (const meeting of MEETINGS) {
    const headers = CALLS.map((_, index) => ({ ...job.header, id: `${PREFIX}${meeting} ${index}` }));
    const leases = await Promise.all(headers.map((header) => leased(store, header)));
    const isFailing = meeting === 'in a transaction that failed';
    failsNextCommit = isFailing;
    const meet = async (header: Header, index: number) => {
      const [second, lease] = [CALLS[index] as Call, leases[index] as Lease];
      const outcomes = await Promise.all([
        outcomeOf(first, store, header, lease),
        outcomeOf(second, meeting === 'in two processes' ? other : store, header, lease),
      ]);
      const left = await recordIn(store, header).catch((error: unknown) => `${error}`);
      // A call whose transaction failed was rolled back.
      const made = [0, 1].filter((each) => !(isFailing && isSameData(outcomes[each], { error: 'unknown' })));
      const calls = made.map((each): Made => [each === 0 ? first : second, outcomes[each] as Outcome]);
      for (const order of [calls, calls.toReversed()]) if (await explains(header, order, left)) return undefined;
      return `${first[0]} and ${second[0]} met ${meeting}, gave ${brief(outcomes)} and left ${brief(left)}`;
    };
    problems.push(...(await Promise.all(headers.map(meet))));
  }
  const made = `(SELECT number FROM jobs WHERE id LIKE '${PREFIX}%')`;
  connection.execute(
    `DELETE FROM facts WHERE job IN ${made}; DELETE FROM states WHERE job IN ${made}; DELETE FROM jobs WHERE number IN ${made}`,
  );
  return problems.find(Boolean);
}

async function leased(store: AnyStore, header: Header): Promise<Lease> {
  await store.create(header);
  return (await store.acquire(header.id, 'first', MINUTE)) as Lease;
}

/** Its value, or the kind of its failure. */
async function outcomeOf([method, make]: Call, store: AnyStore, { id }: Header, lease: Lease): Promise<Outcome> {
  try {
    return { value: await make(store, id, lease) };
  } catch (error) {
    return { error: resultOf(method, { error }).kind };
  }
}

async function recordIn(store: AnyStore, { id }: Header): Promise<unknown> {
  const [{ facts, labels }, owner] = await Promise.all([store.read(id), store.owner(id)]);
  return { facts, labels, owner };
}

async function explains(header: Header, order: readonly Made[], left: unknown): Promise<boolean> {
  const model = new MemoryStore({ now: () => 0 });
  const lease = await leased(model, header);
  for (const [call, outcome] of order)
    if (!isSameData(await outcomeOf(call, model, header, lease), outcome)) return false;
  return isSameData(await recordIn(model, header), left);
}
