import type { JobId } from '../../../src/core/objects.js';
import { SETTLED_LABEL } from '../../../src/core/supervise/agenda.js';
import type { Duration } from '../../../src/core/time.js';
import { MINUTE } from '../../../src/core/time.js';
import type { Deployment } from './deployment.js';
import type { Member } from './member.js';
import { ServiceProcess } from './service-process.js';
import type { Shadow } from './shadow.js';
import type { StackWorld } from './stack-world.js';
import type { Entry } from './timetable.js';

/** A call in flight, and the release of the lease, each get their time-out. */
const LONGEST_STOP: Duration = MINUTE;

/** One supervisor, through all of its processes: it can be killed, shut down and started again. */
export class ServiceHost {
  service: ServiceProcess | undefined;
  /** Set while it shuts down: for how long it will then stay down, if not for good. */
  private stopping: { downFor: Duration | undefined } | undefined;
  private restart: Entry | undefined;

  constructor(
    readonly deployment: Deployment,
    /** Counts from 1. */
    readonly number: number,
  ) {}

  get member(): Member | undefined {
    return this.service?.member;
  }

  get isUp(): boolean {
    return this.service !== undefined && !this.stopping;
  }

  get isStoppingForGood(): boolean {
    return this.stopping !== undefined && this.stopping.downFor === undefined;
  }

  get isDownForGood(): boolean {
    return this.isStoppingForGood || (!this.service && !this.restart);
  }

  get shadows(): Shadow[] {
    return this.deployment.jobs.map((job) => this.shadowOf(job));
  }

  /** An unsettled job that it has not taken up, though it lives. */
  get neglected(): StackWorld | undefined {
    const isNeglected = ({ isActive, world }: Shadow) => !isActive && !(SETTLED_LABEL in world.store.labels);
    return this.isUp ? this.shadows.find(isNeglected)?.world : undefined;
  }

  shadowOf(job: JobId): Shadow {
    return this.deployment.worldOf(job).shadowOf(this.number);
  }

  start(): void {
    this.crash(undefined);
    this.service = new ServiceProcess(this);
    this.service.begin();
  }

  /** With no `downFor` it stays down until it is told to restart. */
  crash(downFor: Duration | undefined): void {
    const { deployment, number, member } = this;
    // One that has ended lives on until it is seen to have left nothing behind.
    if (member && !member.hasEnded) member.process.isDead = true;
    if (this.restart) deployment.timetable.remove(this.restart);
    const restart = () => deployment.steps.applyUntold({ kind: 'restart', supervisor: number });
    this.restart = downFor === undefined ? undefined : deployment.schedule(downFor, restart);
    this.service = undefined;
    this.stopping = undefined;
    for (const shadow of this.shadows) shadow.die();
  }

  shutDown(downFor: Duration | undefined): void {
    const { deployment } = this;
    const service = this.service as ServiceProcess;
    const { process, hasEnded } = service.member;
    const check = () => {
      if (service === this.service && process.pausedUntil < deployment.now - LONGEST_STOP / 2)
        deployment.fail(deployment.focus, 'nothing-left-behind', `The service of ${process.name} did not stop.`);
    };
    this.stopping = { downFor };
    if (hasEnded) {
      this.noteEnded();
      return;
    }
    deployment.schedule(0, () => service.signal(), process);
    deployment.schedule(LONGEST_STOP, check, process);
  }

  restartOnceStopped(): void {
    this.stopping = { downFor: 0 };
  }

  /** Its service has returned. One that was not told to may have missed a job that was made since its last list. */
  noteEnded(): void {
    if (this.stopping) this.crash(this.stopping.downFor);
    else if (this.neglected && !this.member?.isElsewhere) this.start();
  }

  /** A person starts a service again that had ended, or was not given the job's name. */
  noteNewJob(): void {
    if (this.isUp && (this.member?.hasEnded || this.service?.mode === 'named')) this.start();
  }
}
