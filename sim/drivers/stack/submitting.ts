import type { JobId } from '../../../src/core/objects.js';
import type { Header, JobSpec, Json } from '../../../src/core/record/header.js';
import { headerFor } from '../../../src/core/record/header.js';
import { Operator } from '../../../src/runtime/operator.js';
import type { JobSettings, WorldSettings } from '../../world/settings.js';
import { brief, isSameData } from './data.js';
import type { Deployment } from './deployment.js';
import type { Member } from './member.js';
import type { Stack } from './stack.js';
import type { StackWorld } from './stack-world.js';
import { tapped } from './taps.js';

/** A spec names its checkpoint only where the stack's default is another. */
export function specOf({ defaultCheckpoint = 'private' }: Stack, job: JobSettings, work: Json): Omit<JobSpec, 'id'> {
  const { runs: _, nodes: __, checkpoint = 'private', ...policy } = job;
  return { ...policy, work, checkpoint: checkpoint === defaultCheckpoint ? undefined : checkpoint };
}

/** Submits a job at time zero with the real Operator, and gives it a world whose record is what that should have made. */
export function submitAtStart(deployment: Deployment, id: JobId, job: JobSettings): StackWorld {
  const { stack, cluster, settings, caretaker } = deployment;
  const { process, ports } = caretaker;
  const work = stack.work?.(cluster, id) ?? null;
  const { backend } = tapped(caretaker, settings, () => {});
  const header = headerFor({ id, ...job, work }, { ...backend, defaultCheckpoint: 'private' }, 0);
  const operator = new Operator({ backend, store: ports.store, runtime: process.runtime });
  const made = process.instantly(async () => {
    await operator.submit({ ...specOf(stack, job, work), id });
    return (await ports.store.read(id)).header;
  });
  const world = deployment.addWorld(job, header);
  const key = (Object.keys(header) as (keyof Header)[]).find((each) => !isSameData(header[each], made[each]));
  if (key)
    deployment.fail(
      world,
      'store-true',
      `The job was recorded with ${key} ${brief(made[key])}, and must have ${brief(header[key])}.`,
    );
  return world;
}

/** A port that the stack lacks is one that the world lacks. */
export function withPortsOf({ backend, store }: Member['ports'], settings: WorldSettings): WorldSettings {
  return {
    ...settings,
    leases: settings.leases && store.acquire !== undefined,
    holder: settings.holder && backend.hold !== undefined,
    requeuer: settings.requeuer && backend.requeue !== undefined,
    cessation: settings.cessation && backend.ceased !== undefined,
  };
}
