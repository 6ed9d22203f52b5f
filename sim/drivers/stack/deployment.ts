import { NotFoundError } from '../../../src/core/errors.js';
import type { JobId } from '../../../src/core/objects.js';
import type { Header, Json } from '../../../src/core/record/header.js';
import type { Duration, Instant } from '../../../src/core/time.js';
import { SECOND } from '../../../src/core/time.js';
import type { InvariantName } from '../../judge/invariants/index.js';
import { SetupError } from '../../judge/own-hooks.js';
import type { Fault } from '../../world/disturbance-types.js';
import { takeFault } from '../../world/network.js';
import type { JobSettings, Site, WorldSettings } from '../../world/settings.js';
import type { TraceEvent } from '../../world/trace.js';
import type { Configuration, WorldOptions } from '../machines/create.js';
import { JOB_ID, prepareWorld, settingsOf } from '../machines/create.js';
import type { Harness } from '../machines/harness.js';
import { clusterOf, siteOf } from './cluster.js';
import type { DiskHost } from './disk.js';
import { Disk } from './disk.js';
import { Member } from './member.js';
import type { Outcome } from './port-call.js';
import type { Host } from './process.js';
import { ServiceHost } from './service-host.js';
import type { Cluster, Stack } from './stack.js';
import { StackWorld } from './stack-world.js';
import { StackSteps } from './steps.js';
import { submitAtStart, withPortsOf } from './submitting.js';
import type { Entry, Recipient } from './timetable.js';
import { Timetable } from './timetable.js';
import { watchForRealIo } from './virtual-globals.js';
import { Watches } from './watches.js';

/** After trouble has ended, a command that it caught may still run to its time limit, with others waiting behind it. */
const AFTERMATH: Duration = 45 * SECOND;

/** One run on a stack: its processes, the disk and the cluster that they share, and a world for each job. */
export class Deployment implements Host, DiskHost {
  now: Instant = 0;
  settings: WorldSettings;
  readonly site: Site;
  readonly timetable = new Timetable();
  readonly worlds = new Map<JobId, StackWorld>();
  jobs: readonly JobId[] = [];
  /** The job of which the story speaks, or the one in which an invariant broke. */
  focus: StackWorld;
  readonly services: ServiceHost[] = [];
  readonly disk: Disk;
  readonly watches = new Watches(this);
  readonly steps = new StackSteps(this);
  readonly cluster: Cluster;
  /** Counts disturbances, and changes to the schedulers and to the set of jobs. */
  changes = 0;
  turns = 0;
  troubledUntil: Instant = -1;
  elsewhereUntil: Instant = 0;
  mayDoubtNodes = false;
  hidesNodes = false;
  isTraced = false;
  private readonly listeners: Parameters<Cluster['onChange']>[0][] = [];
  /** It submits the jobs, and calls the store for processes that cannot. */
  readonly caretaker: Member;
  private readonly realIo = watchForRealIo();
  private realCall: string | undefined;
  private told: TraceEvent[] | undefined;
  private processes = 0;
  hasFailed = false;

  constructor(
    readonly harness: Harness,
    readonly stack: Stack,
    { job = {}, world: given = {} }: Configuration,
    private readonly options: WorldOptions,
  ) {
    this.settings = settingsOf(given);
    this.site = siteOf(stack, given.site);
    this.disk = new Disk(this, this.site.store === 'new');
    this.cluster = clusterOf(this, this.listeners);
    this.caretaker = new Member(this, 'submitter', 'submitter', 0);
    if (this.site.store === 'format-1') this.disk.tamper('DROP TABLE file.secrets; PRAGMA file.user_version = 1');
    this.settings = withPortsOf(this.caretaker.ports, this.settings);
    this.focus = submitAtStart(this, JOB_ID, job);
    for (const [id, other] of Object.entries(given.others ?? {})) submitAtStart(this, id, other);
    for (let number = 1; number <= this.settings.supervisors; number++)
      this.services.push(new ServiceHost(this, number));
  }

  start(): StackWorld {
    for (const service of this.services) service.start();
    return this.focus;
  }

  get isSchedulerOut(): boolean {
    return this.now < this.focus.schedulerOutageUntil;
  }

  /** Where nodes are hidden, an adapter must always allow for one more. */
  get lostNodes(): string[] {
    const lost = this.hidesNodes ? ['hidden'] : [];
    for (const { scheduler } of this.worlds.values()) for (const { node } of scheduler.unreachable) lost.push(node);
    return lost;
  }

  worldOf(job: JobId): StackWorld {
    const world = this.worlds.get(job);
    if (!world) throw new NotFoundError(`the simulated cluster has no job ${job}`);
    return world;
  }

  countProcess(): number {
    return ++this.processes;
  }

  schedule(delay: Duration, run: () => void, recipient?: Recipient): Entry {
    return this.timetable.add({ at: this.now + delay, run, recipient, isAwaited: true });
  }

  /** In this instant, and outside the turn that is under way. */
  later(run: () => void): void {
    this.schedule(0, run);
  }

  trouble(duration: Duration): void {
    this.troubledUntil = Math.max(this.troubledUntil, this.now + duration + AFTERMATH);
  }

  hideNodes(): void {
    this.hidesNodes = true;
    this.mayDoubtNodes = true;
  }

  /** A fault on a command lies in wait for any job's. */
  takeFault(command: string): Fault | undefined {
    for (const world of this.worlds.values()) {
      const fault = world.armed.length > 0 ? takeFault(world, command) : undefined;
      if (!fault) continue;
      this.trouble(fault.by ?? 0);
      return fault;
    }
    return undefined;
  }

  /** Calls the store, on behalf of a process that cannot. */
  instantly(work: (ports: Member['ports']) => Promise<unknown>): Outcome {
    const { process, ports } = this.caretaker;
    return process.instantly(() =>
      work(ports).then(
        (value) => ({ value }),
        (error) => ({ error }),
      ),
    );
  }

  secretOf(job: JobId): Json | undefined {
    return this.site.store === 'memory' ? undefined : this.stack.secret?.(this.cluster, job);
  }

  addSuccessor(old: StackWorld, header: Header): void {
    const world = this.addWorld(old.job, header);
    Object.assign(world, { schedulerOutageUntil: old.schedulerOutageUntil, storeOutageUntil: old.storeOutageUntil });
    for (const { number, member } of this.services)
      world.shadowOf(number).actor.pausedUntil = member?.process.pausedUntil ?? 0;
    this.later(() => {
      for (const service of this.services) service.noteNewJob();
    });
  }

  noteChange(): void {
    this.changes++;
    for (const { service } of this.services) service?.unpark();
  }

  afterEvent(world: StackWorld, hasSchedulerChanged: boolean): void {
    const step = this.steps.current;
    this.steps.current = undefined;
    if (hasSchedulerChanged) {
      this.changes++;
      this.watches.signal(world);
    }
    if (hasSchedulerChanged || step) for (const listener of this.listeners) listener(world.id, step);
    if (world.violations.length > 0) this.noteFailure(world);
  }

  fail(world: StackWorld, invariant: InvariantName, message: string): void {
    if (!this.hasFailed || world === this.focus) world.halt(invariant, message);
    this.noteFailure(world);
  }

  complain(message: string): void {
    // Outside the turn, and after the first world is there.
    this.later(() => this.fail(this.focus, 'scheduler-respected', message));
  }

  noteRealCall(name: string): void {
    this.realCall ??= name;
  }

  judgeRest(): void {
    for (const { neglected, number } of this.services)
      if (neglected)
        this.fail(
          neglected,
          'always-supervised',
          `Nothing more will happen, but the service of supervisor ${number} has not taken the job up.`,
        );
    for (const world of this.worlds.values()) {
      if (!this.hasFailed) world.judgeOwnRest();
      if (world.violations.length > 0) this.noteFailure(world);
    }
  }

  /** From here on, keeps the events of whichever job is in focus, which are those that a story can wait for. */
  startTelling(): () => readonly TraceEvent[] {
    const told: TraceEvent[] = [];
    this.told = told;
    this.isTraced = true;
    for (const world of this.worlds.values()) world.startTrace();
    return () => told;
  }

  tell(world: StackWorld, event: TraceEvent): void {
    if (world === this.focus && !this.steps.isUntold) this.told?.push(event);
  }

  noteFailure(world: StackWorld): void {
    if (this.hasFailed) return;
    this.hasFailed = true;
    if (world === this.focus) return;
    // Whoever steps the world that was in focus must stop too.
    this.focus.violations = world.violations;
    this.focus = world;
  }

  /** Code that waits for the real world would otherwise look like a hung adapter, on some runs only. */
  refuseRealIo(): void {
    const started = this.realCall ?? this.realIo();
    if (started === undefined) return;
    throw new SetupError(
      `the stack did real I/O, or set a real timer (${started}); go through cluster.send and its runtime`,
    );
  }

  addWorld(job: JobSettings, header: Header): StackWorld {
    const world = new StackWorld(this, job, header);
    const [first] = this.worlds.values();
    prepareWorld(world, this.options);
    if (this.told) world.startTrace();
    this.isTraced ||= world.trace !== undefined;
    world.digest = first ? first.digest : world.digest;
    this.focus ??= world;
    this.worlds.set(header.id, world);
    this.jobs = [...this.worlds.keys()];
    this.noteChange();
    return world;
  }
}
