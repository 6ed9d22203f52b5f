import { BusyError, ConflictError, NotFoundError, NotOwnerError, RefusedError } from '../../../src/core/errors.js';
import { ownerAt } from '../../../src/core/lease.js';
import type { JobId } from '../../../src/core/objects.js';
import type { Adapter, Notifier, Store } from '../../../src/core/ports.js';
import { type PortRequest, type Result, reasonOf } from '../../../src/core/requests.js';
import type { WorldSettings } from '../../world/settings.js';
import type { MachineWorld } from '../machines/machine-world.js';

const ERRORS = {
  refused: RefusedError,
  busy: BusyError,
  conflict: ConflictError,
  'not-owner': NotOwnerError,
  'not-found': NotFoundError,
};

/** How async code reaches a job's world. */
export interface Line {
  worldOf(job: JobId): MachineWorld;
  request(job: JobId, request: PortRequest): Promise<Result>;
}

/** A world runs one job, so it cannot list them. */
type JobStore = Omit<Store, 'list'>;

/** The ports that a world with these settings has. Each call is one request to the world. */
export function portsOver(settings: WorldSettings, line: Line) {
  const call = async <Kind extends Result['kind']>(job: JobId, request: PortRequest, kind: Kind) =>
    expected(await line.request(job, request), kind);
  const done = async (job: JobId, request: PortRequest) => void (await call(job, request, 'done'));
  const backend: Adapter = {
    callBound: settings.callBound,
    cluster: settings.cluster,
    start: async (header, submission, attempt, { deadline }) =>
      (await call(header.id, { kind: 'start', header, submission, attempt, deadline }, 'started')).ref,
    find: async (job) => (await call(job, { kind: 'find' }, 'found')).objects,
    open: (job, ref) => done(job, { kind: 'open', ref }),
    stop: (job, ref) => done(job, { kind: 'stop', ref }),
    stopJob: async (job) => (await call(job, { kind: 'stop-job' }, 'swept')).report,
    ...(settings.holder && {
      hold: (job, ref, instance, { deadline }) => done(job, { kind: 'hold', call: 0, ref, instance, deadline }),
      release: (job, ref, instance, { deadline }) => done(job, { kind: 'release', call: 0, ref, instance, deadline }),
    }),
    ...(settings.requeuer && {
      requeue: (job, ref, part, { deadline }) => done(job, { kind: 'requeue', call: 0, ref, part, deadline }),
      restoreRequeueBit: (job, ref, { deadline }) => done(job, { kind: 'restore', call: 0, ref, deadline }),
    }),
    ...(settings.cessation && {
      ceased: async (job, ref) => (await call(job, { kind: 'ceased', ref }, 'answered')).ceased,
    }),
  };
  const notifier: Notifier | undefined = settings.notifier
    ? { notify: (job, escalation) => done(job, { kind: 'notify', escalation }) }
    : undefined;
  const store: JobStore = {
    create: async (header) => done(header.id, { kind: 'create', header }),
    read: async (job, afterRevision = 0) => {
      const { header, revision } = (await call(job, { kind: 'read', job }, 'record')).job;
      const { store } = line.worldOf(job);
      return { header, facts: store.factsBetween(afterRevision, revision), labels: store.labels };
    },
    commit: async (job, revision, fact, lease) => done(job, { kind: 'commit', revision, fact, lease }),
    setLabels: async (job, labels) => done(job, { kind: 'set-labels', labels }),
    ...(settings.leases && {
      acquire: async (job, holder, duration) => {
        const result = await line.request(job, { kind: 'acquire', holder, duration });
        return result.kind === 'not-owner' ? undefined : { holder, epoch: expected(result, 'leased').lease.epoch };
      },
      release: async (job, lease) => done(job, { kind: 'release-lease', lease }),
      owner: async (job) => {
        const { store, now } = line.worldOf(job);
        return ownerAt(store.ownership, now);
      },
    }),
  };
  return { backend, store, notifier };
}

function expected<Kind extends Result['kind']>(result: Result, kind: Kind): Result & { kind: Kind } {
  if (result.kind === kind) return result as Result & { kind: Kind };
  throw new (ERRORS[result.kind as keyof typeof ERRORS] ?? Error)(reasonOf(result));
}
