import { createDispatch } from '../../../src/adapters/dispatch.js';
import { StoreFileError } from '../../../src/adapters/sqlite/errors.js';
import { FORMAT_VERSION } from '../../../src/adapters/sqlite/format.js';
import { SqliteStore } from '../../../src/adapters/sqlite/store.js';
import {
  ConflictError,
  DamagedStoreError,
  type DispatchError,
  InvalidSpecError,
  messageOf,
  NotFoundError,
  RefusedError,
} from '../../../src/core/errors.js';
import { SETTLED_LABEL } from '../../../src/core/supervise/agenda.js';
import { Operator, Stopper } from '../../../src/runtime/operator.js';
import { Supervisor } from '../../../src/runtime/supervisor.js';
import type { InvariantName } from '../../judge/invariants/index.js';
import { crowdedStore } from './crowded-store.js';
import type { Member } from './member.js';
import { unrefused } from './refusals.js';
import type { StackWorld } from './stack-world.js';

// Mishaps of every stack. Each is over within an instant, and the run goes on as if it had not been.

/** Says what went wrong, if anything did. */
type Trial = (world: StackWorld, ports: Member['ports']) => Promise<string | undefined>;

interface Damage {
  readonly harm: string;
  readonly mend: string;
  readonly says: RegExp;
  /** The call that meets it. A read, by default. */
  readonly call?: 'secretOf' | 'open';
  readonly type?: typeof RefusedError;
}

/** `@` stands for the job's number. */
function scrawl(table: string, column: string, where: string, says: RegExp): Damage {
  const update = (value: string) => `UPDATE ${table} SET ${column} = ${value} WHERE ${where}`;
  return { harm: update(`'x' || ${column}`), mend: update(`substr(${column}, 2)`), says };
}

function hide(table: string, where: string, says: RegExp): Damage {
  const flip = `UPDATE ${table} SET job = -job WHERE abs(job) = @ AND ${where}`;
  return { harm: flip, mend: flip, says };
}

function pragma(name: string, value: number, right: number, says: RegExp, type: typeof RefusedError): Damage {
  return { harm: `PRAGMA file.${name} = ${value}`, mend: `PRAGMA file.${name} = ${right}`, says, type };
}

const DAMAGES: readonly Damage[] = [
  scrawl('states', 'state', 'job = @', /the state of job \S+ fails its checksum/),
  scrawl('jobs', 'header', 'number = @', /the header of job \S+ fails its checksum/),
  scrawl('facts', 'fact', 'job = @ AND revision = 1', /fact 1 of job \S+ fails its checksum/),
  { ...scrawl('secrets', 'secret', 'job = @', /the secret of job \S+ fails its checksum/), call: 'secretOf' },
  { ...scrawl('store', 'id', 'true', /its id fails its checksum/), call: 'open' },
  hide('states', 'true', /the state of job \S+ is missing/),
  hide('facts', 'revision = 1', /the record of job \S+ has \d+ facts where \d+ were written/),
  { ...hide('secrets', 'true', /the secret of job \S+ is missing/), call: 'secretOf' },
  pragma('user_version', 0, FORMAT_VERSION, /its format version is 0/, DamagedStoreError),
  pragma('user_version', FORMAT_VERSION + 1, FORMAT_VERSION, /upgrade dispatch-sim/, StoreFileError),
  pragma('application_id', 1, 0x44535054, /is not a dispatch store/, StoreFileError),
];
/** By SQLite's extended result code. */
const UNREADABLE = [
  [779, /is damaged: the file cannot be read/, DamagedStoreError],
  [26, /is not a dispatch store/, StoreFileError],
  [14, /cannot use the store .* cannot be read/, StoreFileError],
] as const;

/** Damage is refused in words that say where it is, and keeps no job off the list. */
const damagedStore: Trial = async ({ deployment, id }, { store }) => {
  const { disk, caretaker } = deployment;
  const open = () =>
    SqliteStore.over(
      disk.connectionFor(caretaker.process, () => {}),
      caretaker.process,
    );
  const [{ facts }, secret] = [await store.read(id), await store.secretOf?.(id)];
  const unsettled = await store.list({ withoutLabel: SETTLED_LABEL });
  const problems: (string | undefined)[] = [];
  for (const { harm, mend, says, call, type = DamagedStoreError } of DAMAGES) {
    if ((harm.includes('facts') && facts.length === 0) || (call === 'secretOf' && secret === undefined)) continue;
    const tamper = (sql: string) =>
      disk.tamper(sql.replace('@', `(SELECT number FROM jobs WHERE id = '${id.replaceAll("'", "''")}')`));
    tamper(harm);
    problems.push(
      await unrefused(`\`${harm}\``, () => (call === 'open' ? open() : store[call ?? 'read']?.(id)), says, type),
    );
    const listed = harm.includes('@') ? await store.list({ withoutLabel: SETTLED_LABEL }).catch(() => []) : unsettled;
    if (unsettled.some((job) => !listed.some((each) => each === job)))
      problems.push(`\`${harm}\` kept a job off the list`);
    tamper(mend);
  }
  for (const [code, says, type] of UNREADABLE) {
    disk.errorCode = code;
    problems.push(await unrefused(`SQLite's error ${code}`, () => store.read(id), says, type));
    disk.errorCode = undefined;
  }
  const closed = await open();
  await closed.close();
  return (
    problems.find(Boolean) ?? unrefused('a read of a closed store', () => closed.read(id), /is closed/, RefusedError)
  );
};

/** A program's slips are refused, and leave the record as it was. */
const slips: Trial = async ({ deployment, id }, { store, backend }) => {
  const given = { store, backend, runtime: deployment.caretaker.process.runtime };
  const { operator, supervisor, observer } = createDispatch({ ...given, replyTimeout: Number.POSITIVE_INFINITY });
  const { header, facts } = await store.read(id);
  const calls: [string, () => unknown, RegExp, typeof DispatchError?][] = [
    ['a cancel of no job', () => operator.cancel('nobody'), /no job nobody/, NotFoundError],
    ['a status of no job', () => observer.get('nobody'), /no job nobody/, NotFoundError],
    ['the supervision of no job', () => supervisor.run('nobody'), /no job nobody/, NotFoundError],
    ['a second record of a job', () => store.create(header), /exists/, ConflictError],
    ['a hold for -1 ms', () => operator.hold(id, { for: -1 }), /cannot last -1/],
    ['a hold with no end', () => operator.hold(id, { for: Number.POSITIVE_INFINITY }), /cannot last Infinity/],
    ['an outcome that is none', () => operator.conclude(id, { outcome: 'done' as never }), /not "done"/],
    ['a poll of 0', () => new Operator({ ...given, ...{ poll: 0 } }), /poll and lease must be/],
    ['an endless lease', () => new Supervisor({ ...given, lease: Number.POSITIVE_INFINITY }), /poll and lease must be/],
    ['a replyTimeout of 0', () => new Stopper({ ...given, replyTimeout: 0 }), /replyTimeout must be/],
  ];
  for (const [what, call, says, type = InvalidSpecError] of calls) {
    const problem = await unrefused(what, call, says, type);
    if (problem) return problem;
  }
  return (await store.read(id)).facts.length === facts.length ? undefined : 'a call that was refused wrote a fact';
};

const TRIALS: Readonly<Record<string, readonly [Trial, InvariantName]>> = {
  'damaged-store': [damagedStore, 'store-true'],
  'crowded-store': [crowdedStore, 'store-true'],
  slips: [slips, 'reports-true'],
};
export const TRIAL_NAMES = Object.keys(TRIALS);

/** Returns why it is not possible, if it is not. */
export function tryOut(name: string, world: StackWorld): string | undefined {
  const { deployment } = world;
  const [trial, invariant] = TRIALS[name] as [Trial, InvariantName];
  if (invariant === 'store-true' && !deployment.disk.isInUse) return 'the store is not the default one';
  const outcome = deployment.instantly((ports) => trial(world, ports));
  const problem = 'error' in outcome ? messageOf(outcome.error) : outcome.value;
  if (problem) deployment.later(() => deployment.fail(world, invariant, `In the mishap ${name}, ${problem}.`));
  return undefined;
}
