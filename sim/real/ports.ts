import type { SlurmBackend } from '../../src/backends/slurm/index.js';
import type { DriverOptions } from '../../src/drive/driver.js';
import type { PortRequest } from '../../src/drive/requests.js';
import type { Store } from '../../src/ports.js';
import type { MemoryStore } from '../../src/stores/memory.js';
import type { WorldSettings } from '../world/settings.js';
import type { Perform } from './wire.js';

export type Carry = <Value>(request: PortRequest, perform: Perform<Value>) => Promise<Value>;
export type Ports = DriverOptions & { readonly store: Store };

/** The real ports that the story's world has, with each call passed through `carry`. */
export function wrapPorts(slurm: SlurmBackend, store: MemoryStore, settings: WorldSettings, carry: Carry): Ports {
  return {
    backend: {
      callBound: settings.callBound,
      start: (header, submission, attempt, { deadline }) =>
        carry({ kind: 'start', header, submission, attempt, deadline }, (real) =>
          slurm.start(header, submission, attempt, real),
        ),
      find: (job) => carry({ kind: 'find' }, (real) => slurm.find(job, real)),
      open: (job, ref) => carry({ kind: 'open', ref }, (real) => slurm.open(job, ref, real)),
      stop: (job, ref) => carry({ kind: 'stop', ref }, (real) => slurm.stop(job, ref, real)),
      stopJob: (job) => carry({ kind: 'stop-job' }, (real) => slurm.stopJob(job, real)),
      ...(settings.holder && {
        hold: (job, ref, instance, { deadline }) =>
          carry({ kind: 'hold', call: 0, ref, instance, deadline }, (real) => slurm.hold(job, ref, instance, real)),
        release: (job, ref, instance, { deadline }) =>
          carry({ kind: 'release', call: 0, ref, instance, deadline }, (real) =>
            slurm.release(job, ref, instance, real),
          ),
      }),
      ...(settings.requeuer && {
        requeue: (job, ref, part, { deadline }) =>
          carry({ kind: 'requeue', call: 0, ref, part, deadline }, (real) => slurm.requeue(job, ref, part, real)),
        restoreRequeueBit: (job, ref, { deadline }) =>
          carry({ kind: 'restore', call: 0, ref, deadline }, (real) => slurm.restoreRequeueBit(job, ref, real)),
      }),
      ...(settings.cessation && {
        ceased: (job, ref) => carry({ kind: 'ceased', ref }, (real) => slurm.ceased(job, ref, real)),
      }),
    },
    store: {
      create: (header) => carry({ kind: 'create', header }, () => store.create(header)),
      read: (job, after) => carry({ kind: 'read', job }, () => store.read(job, after)),
      commit: (job, revision, fact, lease) =>
        carry({ kind: 'commit', revision, fact, lease }, () => store.commit(job, revision, fact, lease)),
      list: (filter) => store.list(filter),
      setLabels: (job, labels) => carry({ kind: 'set-labels', labels }, () => store.setLabels(job, labels)),
      ...(settings.leases && {
        acquire: (job, holder, duration) =>
          carry({ kind: 'acquire', holder, duration }, () => store.acquire(job, holder, duration)),
        release: (job, lease) => carry({ kind: 'release-lease', lease }, () => store.release(job, lease)),
        owner: (job) => store.owner(job),
      }),
    },
    notifier: settings.notifier
      ? { notify: (_, escalation) => carry({ kind: 'notify', escalation }, async () => {}) }
      : undefined,
  };
}
