import { setTimeout as sleep } from 'node:timers/promises';
import { SlurmBackend } from '../../../src/adapters/slurm/index.js';
import { idOf } from '../../../src/adapters/slurm/marks.js';
import { UnavailableError } from '../../../src/core/errors.js';
import { isLive, isOnLostNode, type Ref, type SchedulerObject } from '../../../src/core/objects.js';
import type { Result } from '../../../src/core/requests.js';
import { DONE } from '../../../src/core/requests.js';
import { type Duration, formatDuration, type Instant, SECOND } from '../../../src/core/time.js';
import { NEVER } from '../../world/clock.js';
import type { Happening } from '../../world/event-names.js';
import { Scheduler } from '../../world/scheduler.js';
import type { WorldSettings } from '../../world/settings.js';
import { JOB_ID } from '../machines/create.js';
import { type Cluster, STORY_PARTITION } from './cluster.js';
import { type Execution, Executions } from './executions.js';

/** In real time. */
const PATIENCE: Duration = 90 * SECOND;
const LOOK_EVERY: Duration = 100;
const TERMINATED = 143;

/** Something that the cluster does by itself, so long after its subject came to be. */
interface ComingEvent {
  readonly subject: string;
  readonly name: Happening;
  readonly after: Duration;
  bringAbout(): Promise<void>;
}

/**
 * A real cluster in the place of the world's scheduler. The story's clock stands still while Slurm works, so a slow
 * machine changes no result. The driver does the real work first, and the world then takes the event from here.
 */
export class RealScheduler extends Scheduler {
  readonly backend: SlurmBackend;
  readonly processes: Executions;
  readonly stopDelays = new Map<Ref, Duration>();
  lostNodes: string[] = [];
  frozenUntil: Instant | undefined;
  /** The story's clock, and what Slurm answered to the call that is about to land. */
  now: Instant = 0;
  answer: Result = DONE;
  private readonly everSeen = new Set<Ref>();
  private lastListing: readonly SchedulerObject[] = [];
  /** Soonest first. */
  private coming: readonly (ComingEvent & { readonly since: Instant })[] = [];
  private happened: [Happening, Ref] = ['object-purged', ''];

  constructor(
    readonly cluster: Cluster,
    directory: string,
    settings: WorldSettings,
    runs: Duration,
  ) {
    super(settings, runs);
    // What is left on a node that comes back is ended by the story, not by `KillWait`.
    this.backend = new SlurmBackend({
      namespace: directory,
      environment: cluster.environment,
      listingInterval: 0,
      killWait: 0,
    });
    this.processes = new Executions(directory);
  }

  get ours(): SchedulerObject[] {
    return this.listing.filter(({ foreign }) => !foreign);
  }

  /** The processes that no object accounts for. */
  get leftovers(): Execution[] {
    const attended = this.ours.filter(isExecuting).map((object) => this.executionOf(object)?.pipe);
    return this.processes.alive.filter(({ pipe }) => !attended.includes(pipe));
  }

  override get listing(): readonly SchedulerObject[] {
    return this.lastListing;
  }

  /** A frozen controller does nothing until it thaws. */
  override get due(): Instant {
    const [first] = this.coming;
    return this.frozenUntil ?? (first ? Math.max(this.now, first.since + first.after) : NEVER);
  }

  override land(): Result {
    return this.answer;
  }

  override advance(): [Happening, Ref] {
    return this.happened;
  }

  /** Brings about what is due. Returns false if that was only a thaw, which is no event of a story. */
  async bringAboutNext(): Promise<boolean> {
    const due = this.frozenUntil === undefined ? this.coming[0] : undefined;
    if (due) this.happened = [due.name, due.subject];
    else this.cluster.thaw();
    this.frozenUntil = undefined;
    await due?.bringAbout();
    await this.look();
    return due !== undefined;
  }

  executionOf({ ref }: SchedulerObject): Execution | undefined {
    return this.processes.all.findLast(({ id }) => id === idOf(ref));
  }

  isCutOff({ nodes }: SchedulerObject): boolean {
    return nodes.some((node) => this.lostNodes.includes(node));
  }

  /** Call after anything that may have changed the cluster. */
  async look(): Promise<void> {
    if (this.frozenUntil !== undefined) return;
    this.see(await this.backend.find(JOB_ID));
  }

  see(listing: readonly SchedulerObject[]): void {
    const before = JSON.stringify([this.lastListing, this.zombies]);
    this.lastListing = listing;
    for (const { ref } of this.ours) this.everSeen.add(ref);
    this.created = this.everSeen.size;
    this.executions = this.processes.all.length;
    this.zombies = this.leftovers.map(({ id, node }) => ({ ref: id, node, completesAt: 0 }));
    if (JSON.stringify([listing, this.zombies]) !== before) this.edits++;
    const sinceOf = ({ name, subject }: ComingEvent) =>
      this.coming.find((known) => known.name === name && known.subject === subject)?.since ?? this.now;
    this.coming = this.comingEvents()
      .map((each) => ({ ...each, since: sinceOf(each) }))
      .sort((one, other) => one.since + one.after - (other.since + other.after));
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
  async letExit(execution: Execution | undefined, status = TERMINATED): Promise<void> {
    const object = this.ours.find((each) => isExecuting(each) && this.executionOf(each)?.pipe === execution?.pipe);
    this.processes.end(execution, status);
    await this.until('a process to exit', () => this.processes.alive.every(({ pipe }) => pipe !== execution?.pipe));
    if (!object) return;
    const isCutOff = this.isCutOff(object);
    await this.untilObject('to stop', object, (now) => (isCutOff ? now.state !== 'running' : !isExecuting(now)));
  }

  /** What Slurm does by itself after `SlurmdTimeout`. */
  async setDown(object: SchedulerObject): Promise<void> {
    await this.cluster.slurm('scontrol', ['update', `NodeName=${object.nodes}`, 'State=DOWN', 'Reason=lost']);
  }

  private comingEvents(): ComingEvent[] {
    const { ours, settings } = this;
    const stopping = ours.filter((object) => object.state === 'stopping' && !this.isCutOff(object));
    const doomed = stopping.map((object) => this.executionOf(object)?.pipe);
    const completions = this.processes.alive
      .filter(({ pipe }) => !doomed.includes(pipe))
      .map((execution) => comingEvent('execution-ends', execution.pipe, this.runs, () => this.letExit(execution, 0)));
    // Slurm purges every ended job or none, so it is done when the last is due.
    const ended = ours.filter((object) => !isLive(object)).map(({ ref }) => ref);
    const purge = comingEvent('object-purged', `${ended}`, settings.purgeAfter, () => this.cluster.purge());
    return [...completions, ...ours.flatMap((object) => this.comingEventsOf(object)), ...(ended.length ? [purge] : [])];
  }

  private comingEventsOf(object: SchedulerObject): ComingEvent[] {
    const { ref, state } = object;
    const { queueWait, killWait, noticeAfter, nodeTimeout } = this.settings;
    if (isExecuting(object) && this.isCutOff(object)) {
      const timeOut = comingEvent('node-times-out', ref, nodeTimeout, async () => {
        await this.setDown(object);
        await this.untilObject('to leave its node', object, (now) => !isExecuting(now));
      });
      const notice = comingEvent('node-loss-noticed', ref, noticeAfter, () => this.notice(object));
      return isOnLostNode(object) ? [timeOut] : [notice, timeOut];
    }
    if (state === 'stopping') {
      const after = killWait + (this.stopDelays.get(ref) ?? 0);
      return [comingEvent('object-stops', ref, after, () => this.letExit(this.executionOf(object)))];
    }
    const isEligible = state === 'queued' && object.holdInstance === undefined;
    return isEligible ? [comingEvent('execution-begins', ref, queueWait, () => this.begin(object))] : [];
  }

  private async begin({ ref }: SchedulerObject): Promise<void> {
    const count = () => this.processes.all.filter(({ id }) => id === idOf(ref)).length;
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

function comingEvent(name: Happening, subject: string, after: Duration, bringAbout: () => Promise<void>): ComingEvent {
  return { subject, name, after, bringAbout };
}
