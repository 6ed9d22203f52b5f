import assert from 'node:assert/strict';
import { RefusedError } from '../../core/errors.js';
import type { Ref, SchedulerObject } from '../../core/objects.js';
import type { Backend, Holder, Requeuer } from '../../core/ports.js';
import { type BackendFixture, backendCasesOf, type Probe } from './backend-probe.js';

/** What every backend must do. */
export const backendCases = backendCasesOf<BackendFixture>({
  'a job that was never started has no objects, and nothing to stop': async (probe) => {
    assert.deepEqual(await probe.find(), []);
    assert.deepEqual(await probe.backend.stopJob(probe.job, probe.options), { stopped: [], alive: [], unproven: [] });
  },
  'a start makes one gated object, which names its submission and attempt': async (probe) => {
    const ref = await probe.start('short', 2, 3);
    const unmarked = { cause: undefined, holdInstance: undefined, exitCode: undefined, restarts: 0, nodes: [] };
    const unflagged = { adminHold: false, requeueBit: false, foreign: false, unproven: false };
    assert.equal((await probe.find()).length, 1);
    await probe.shows(ref, { submission: 2, attempt: 3, state: 'gated', ...unmarked, ...unflagged });
    await probe.stays(ref, { state: 'gated' });
  },
  'a start past its deadline makes nothing': async (probe) => {
    await assert.rejects(probe.start('short', 1, 1, probe.tooLate));
    assert.deepEqual(await probe.find(), []);
  },
  'an opened object runs on a node, and its twin stays gated': async (probe) => {
    const twin = await probe.start('long', 1, 2);
    const { nodes } = await probe.until(await probe.opened(), { state: 'running', cause: undefined });
    assert.notDeepEqual(nodes, []);
    await probe.stays(twin, { state: 'gated' });
  },
  'work that succeeds ends as completed': async (probe) => {
    const ref = await probe.opened('short');
    await probe.until(ref, { state: 'ended' });
    await probe.shows(ref, { cause: 'completed', exitCode: 0, unproven: false });
  },
  'work that fails ends as failed, with its exit code': async (probe) => {
    const ref = await probe.opened('failing');
    await probe.until(ref, { state: 'ended' });
    await probe.shows(ref, { cause: 'failed', exitCode: 3, unproven: false });
  },
  'a second open changes nothing': async (probe) => {
    const ref = await probe.running();
    await probe.backend.open(probe.job, ref, probe.options);
    await probe.stays(ref, { state: 'running', restarts: 0 });
  },
  'a stopped object ends as killed, and stopping it again is done': async (probe) => {
    const ref = await probe.running();
    await probe.stop(ref);
    await probe.stop(ref);
    await probe.shows(ref, { cause: 'killed', unproven: false });
  },
  'a stop ends its own object alone, and a late open does not bring it back': async (probe) => {
    const [ref, twin] = [await probe.start(), await probe.start('long', 1, 2)];
    await probe.stop(ref);
    await doneOrRefused(probe.backend.open(probe.job, ref, probe.options));
    await probe.stays(ref, { state: 'ended', cause: 'killed' });
    await probe.shows(twin, { state: 'gated' });
  },
  'a stop by name ends every object, and reports each': async (probe) => {
    const refs = [await probe.running(), await probe.start('long', 1, 2)].sort();
    const first = await probe.backend.stopJob(probe.job, probe.options);
    assert.deepEqual(refsOf([...first.stopped, ...first.alive]), refs);
    for (const ref of refs) await probe.until(ref, { state: 'ended', cause: 'killed' });
    const { stopped, ...others } = await probe.backend.stopJob(probe.job, probe.options);
    assert.deepEqual({ stopped: refsOf(stopped), ...others }, { stopped: refs, alive: [], unproven: [] });
  },
  'a Find shows a start that returned before it, whatever other Finds are under way': async (probe) => {
    for (const attempt of [1, 2, 3]) {
      const [, ref] = await Promise.all([probe.find(), probe.start('long', 1, attempt), probe.find()]);
      await probe.shows(ref, { attempt });
    }
  },
});

export const holderCases = backendCasesOf<BackendFixture<Backend & Holder>>({
  'a hold shows its instance, and outlasts the opening of the gate': async (probe) => {
    const ref = await held(probe, 7);
    await probe.shows(ref, { state: 'gated', holdInstance: 7, adminHold: false });
    await probe.backend.open(probe.job, ref, probe.options);
    await probe.stays(ref, { state: 'queued', holdInstance: 7 });
    await probe.backend.release(probe.job, ref, 7, probe.options);
    await probe.until(ref, { state: 'running', holdInstance: undefined });
  },
  'a release leaves a closed gate closed': async (probe) => {
    const ref = await held(probe, 1);
    await probe.backend.release(probe.job, ref, 1, probe.options);
    await probe.stays(ref, { state: 'gated', holdInstance: undefined });
  },
  'a later hold replaces the instance': async (probe) => {
    const ref = await held(probe, 1);
    await probe.backend.hold(probe.job, ref, 2, probe.options);
    await probe.shows(ref, { holdInstance: 2 });
  },
  'a hold is refused on a running object, and on an ended one': async (probe) => {
    const ref = await probe.running();
    await assert.rejects(probe.backend.hold(probe.job, ref, 1, probe.options), RefusedError);
    await probe.shows(ref, { state: 'running', holdInstance: undefined });
    await probe.stop(ref);
    await assert.rejects(probe.backend.hold(probe.job, ref, 1, probe.options), RefusedError);
  },
  'a late release is refused on a running object': async (probe) => {
    const ref = await probe.running();
    await assert.rejects(probe.backend.release(probe.job, ref, 1, probe.options), RefusedError);
  },
  'a hold past its deadline is not placed': async (probe) => {
    const ref = await probe.start();
    await assert.rejects(probe.backend.hold(probe.job, ref, 1, probe.tooLate));
    await probe.shows(ref, { holdInstance: undefined });
  },
  'a held object can be stopped': async (probe) => {
    assert.equal((await probe.stop(await held(probe, 1))).cause, 'killed');
  },
});

export const requeuerCases = backendCasesOf<BackendFixture<Backend & Requeuer>>({
  'a requeue sets the bit, starts another execution with no hold on it, and clears the bit': async (probe) => {
    const ref = await probe.running();
    await probe.backend.requeue(probe.job, ref, 1, probe.options);
    await probe.shows(ref, { state: 'running', requeueBit: true, restarts: 0 });
    await probe.backend.requeue(probe.job, ref, 2, probe.options);
    await probe.shows(ref, { restarts: 1 });
    await probe.backend.requeue(probe.job, ref, 3, probe.options);
    await probe.until(ref, { state: 'queued' });
    await probe.shows(ref, { requeueBit: false, holdInstance: undefined, adminHold: false, cause: undefined });
    await probe.until(ref, { state: 'running', restarts: 1 });
  },
  'a requeue is refused once the bit is restored': async (probe) => {
    const ref = await probe.running();
    await probe.backend.requeue(probe.job, ref, 1, probe.options);
    await probe.backend.restoreRequeueBit(probe.job, ref, probe.options);
    await assert.rejects(probe.backend.requeue(probe.job, ref, 2, probe.options), RefusedError);
    await probe.shows(ref, { state: 'running', requeueBit: false, restarts: 0 });
  },
  'an object that ended with its bit clear is final': async (probe) => {
    const ref = await probe.running();
    await probe.stop(ref);
    await assert.rejects(probe.backend.requeue(probe.job, ref, 1, probe.options), RefusedError);
    await assert.rejects(probe.backend.requeue(probe.job, ref, 2, probe.options), RefusedError);
    await probe.stays(ref, { state: 'ended', requeueBit: false });
  },
  'the bit freezes when the object ends': async (probe) => {
    const ref = await probe.running();
    await probe.backend.requeue(probe.job, ref, 1, probe.options);
    await probe.stop(ref);
    await assert.rejects(probe.backend.restoreRequeueBit(probe.job, ref, probe.options), RefusedError);
    await probe.shows(ref, { state: 'ended', requeueBit: true });
  },
  'a stop outranks a requeue that is under way': async (probe) => {
    const ref = await probe.running();
    for (const part of [1, 2] as const) await probe.backend.requeue(probe.job, ref, part, probe.options);
    await probe.stop(ref);
    await probe.stays(ref, { state: 'ended', cause: 'killed' });
  },
});

async function held(probe: Probe<BackendFixture<Backend & Holder>>, instance: number): Promise<Ref> {
  const ref = await probe.start();
  await probe.backend.hold(probe.job, ref, instance, probe.options);
  return ref;
}

export async function doneOrRefused(call: Promise<void>): Promise<void> {
  await call.catch((error: unknown) => {
    if (!(error instanceof RefusedError)) throw error;
  });
}

function refsOf(objects: readonly SchedulerObject[]): Ref[] {
  return objects.map(({ ref }) => ref).sort();
}
