import { setTimeout as sleep } from 'node:timers/promises';
import { SlurmBackend } from '../../src/backends/slurm/index.js';
import { idOf } from '../../src/backends/slurm/marks.js';
import { UnavailableError } from '../../src/errors.js';
import { isLive, isOnLostNode, type Ref, type SchedulerObject } from '../../src/objects.js';
import { type Duration, formatDuration, type Instant, SECOND } from '../../src/time.js';
import type { Happening } from '../scenario/scenario.js';
import { JOB_ID } from '../world/create.js';
import type { WorldSettings } from '../world/settings.js';
import { type Cluster, STORY_PARTITION } from './cluster.js';
import { type Execution, Executions } from './executions.js';
import { type Cue, earliest, type Timeline } from './timeline.js';

/** In real time. */
const PATIENCE: Duration = 90 * SECOND;
const LOOK_EVERY: Duration = 100;
const TERMINATED = 143;

/** Something that the cluster does by itself, so long after what `key` names came to be. */
interface Prospect {
  readonly key: string;
  readonly name: Happening;
  readonly after: Duration;
  bringAbout(): Promise<void>;
}

/** The real cluster, made to keep the story's time. */
export class Stage {
  readonly backend: SlurmBackend;
  readonly executions: Executions;
  readonly created = new Set<Ref>();
  readonly stopDelays = new Map<Ref, Duration>();
  listing: readonly SchedulerObject[] = [];
  lostNodes: string[] = [];
  frozenUntil: Instant | undefined;
  private since = new Map<string, Instant>();
  private cues: Cue[] = [];

  constructor(
    readonly cluster: Cluster,
    directory: string,
    readonly timeline: Timeline,
    private readonly settings: WorldSettings,
    private readonly runs: Duration,
  ) {
    // What is left on a node that comes back is ended by the story, not by `KillWait`.
    this.backend = new SlurmBackend({
      namespace: directory,
      environment: cluster.environment,
      listingInterval: 0,
      killWait: 0,
    });
    this.executions = new Executions(directory);
  }

  get ours(): SchedulerObject[] {
    return this.listing.filter(({ foreign }) => !foreign);
  }

  get zombies(): Execution[] {
    const attended = this.ours.filter(isExecuting).map((object) => this.executionOf(object)?.pipe);
    return this.executions.alive.filter(({ pipe }) => !attended.includes(pipe));
  }

  /** A frozen controller does nothing until it thaws. */
  get first(): Cue | undefined {
    if (this.frozenUntil === undefined) return earliest(this.cues);
    const run = async () => {
      this.frozenUntil = undefined;
      this.cluster.thaw();
      await this.look();
    };
    return { at: this.frozenUntil, run };
  }

  executionOf({ ref }: SchedulerObject): Execution | undefined {
    return this.executions.all.findLast(({ id }) => id === idOf(ref));
  }

  isCutOff({ nodes }: SchedulerObject): boolean {
    return nodes.some((node) => this.lostNodes.includes(node));
  }

  /** Call after anything that may have changed the cluster. */
  async look(): Promise<void> {
    if (this.frozenUntil !== undefined) return;
    const { timeline, listing } = this;
    this.listing = await this.backend.find(JOB_ID);
    if (JSON.stringify(listing) !== JSON.stringify(this.listing)) timeline.stir();
    for (const { ref } of this.ours) this.created.add(ref);
    const prospects = this.prospects();
    this.since = new Map(prospects.map(({ key }) => [key, this.since.get(key) ?? timeline.now]));
    this.cues = prospects.map(({ key, name, after, bringAbout }) => ({
      at: (this.since.get(key) ?? 0) + after,
      run: async () => {
        await bringAbout();
        await this.look();
        timeline.stir();
        timeline.mark({ lastOn: 'event', lastHappening: name });
      },
    }));
  }

  async until(what: string, isSo: () => boolean | Promise<boolean>): Promise<void> {
    for (const limit = Date.now() + PATIENCE; !(await isSo()); await sleep(LOOK_EVERY)) {
      if (Date.now() > limit) throw new UnavailableError(`waited ${formatDuration(PATIENCE)} for ${what}`);
    }
  }

  untilObject(what: string, { ref }: SchedulerObject, isSo: (object: SchedulerObject) => boolean): Promise<void> {
    return this.until(`object ${ref} ${what}`, async () =>
      (await this.backend.find(JOB_ID)).every((object) => object.ref !== ref || isSo(object)),
    );
  }

  /** Lets the process exit, and waits until Slurm has heard all that it can. */
  async endProcess(execution: Execution | undefined, status = TERMINATED): Promise<void> {
    const object = this.ours.find((each) => isExecuting(each) && this.executionOf(each)?.pipe === execution?.pipe);
    this.executions.end(execution, status);
    await this.until('a process to exit', () => this.executions.alive.every(({ pipe }) => pipe !== execution?.pipe));
    if (!object) return;
    const isCutOff = this.isCutOff(object);
    await this.untilObject('to stop', object, (now) => (isCutOff ? now.state !== 'running' : !isExecuting(now)));
  }

  /** What Slurm does by itself after `SlurmdTimeout`. */
  async setDown(object: SchedulerObject): Promise<void> {
    await this.cluster.slurm('scontrol', ['update', `NodeName=${object.nodes}`, 'State=DOWN', 'Reason=lost']);
  }

  private prospects(): Prospect[] {
    const { ours, settings } = this;
    const stopping = ours.filter((object) => object.state === 'stopping' && !this.isCutOff(object));
    const doomed = stopping.map((object) => this.executionOf(object)?.pipe);
    const completions = this.executions.alive
      .filter(({ pipe }) => !doomed.includes(pipe))
      .map((execution) => prospect('execution-ends', execution.pipe, this.runs, () => this.endProcess(execution, 0)));
    // Slurm purges every ended job or none, so it is done when the last is due.
    const ended = ours.filter((object) => !isLive(object)).map(({ ref }) => ref);
    const purge = prospect('object-purged', `${ended}`, settings.purgeAfter, () => this.cluster.purge());
    return [...completions, ...ours.flatMap((object) => this.prospectsOf(object)), ...(ended.length ? [purge] : [])];
  }

  private prospectsOf(object: SchedulerObject): Prospect[] {
    const { ref, state } = object;
    const { queueWait, killWait, noticeAfter, nodeTimeout } = this.settings;
    if (isExecuting(object) && this.isCutOff(object)) {
      const timeOut = prospect('node-times-out', ref, nodeTimeout, async () => {
        await this.setDown(object);
        await this.untilObject('to leave its node', object, (now) => !isExecuting(now));
      });
      const notice = prospect('node-loss-noticed', ref, noticeAfter, () => this.notice(object));
      return isOnLostNode(object) ? [timeOut] : [notice, timeOut];
    }
    if (state === 'stopping') {
      const after = killWait + (this.stopDelays.get(ref) ?? 0);
      return [prospect('object-stops', ref, after, () => this.endProcess(this.executionOf(object)))];
    }
    const isEligible = state === 'queued' && object.holdInstance === undefined;
    return isEligible ? [prospect('execution-begins', ref, queueWait, () => this.begin(object))] : [];
  }

  private async begin({ ref }: SchedulerObject): Promise<void> {
    const count = () => this.executions.all.filter(({ id }) => id === idOf(ref)).length;
    const before = count();
    const setPartition = (state: string) =>
      this.cluster.slurm('scontrol', ['update', `PartitionName=${STORY_PARTITION}`, `State=${state}`]);
    await setPartition('UP');
    await this.until(`object ${ref} to run`, () => count() > before);
    await setPartition('DOWN');
  }

  /** The controller finds a node silent when it next has something to tell it. */
  private async notice(object: SchedulerObject): Promise<void> {
    // It overlooks a failure in the second in which it last heard from the node.
    await sleep(2 * SECOND);
    await this.cluster.slurm('scontrol', ['reconfigure']);
    await this.untilObject('to show its node as lost', object, isOnLostNode);
  }
}

export function isExecuting({ state }: SchedulerObject): boolean {
  return state === 'running' || state === 'stopping';
}

function prospect(name: Happening, subject: string, after: Duration, bringAbout: () => Promise<void>): Prospect {
  return { key: `${name} ${subject}`, name, after, bringAbout };
}
