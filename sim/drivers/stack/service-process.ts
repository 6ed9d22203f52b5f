import type { JobId } from '../../../src/core/objects.js';
import type { Backend, CallOptions } from '../../../src/core/ports.js';
import type { Result } from '../../../src/core/requests.js';
import { Service } from '../../../src/runtime/service.js';
import { JOB_ID } from '../machines/create.js';
import { callBackend } from './backend-calls.js';
import type { Deployment } from './deployment.js';
import { Member } from './member.js';
import { resume } from './parking.js';
import type { PortCall } from './port-call.js';
import type { Timer } from './process.js';
import type { ServiceHost } from './service-host.js';
import { ServiceLog } from './service-log.js';
import type { Shadow } from './shadow.js';
import { askStore } from './store-calls.js';
import { tapped } from './taps.js';

/** So that each way of running a service is played, each supervisor has one of them. */
const MODES = ['endless', 'until-settled', 'named'] as const;

/** A real Service in one process. It ties each job that the service takes up to that job's shadow. */
export class ServiceProcess {
  readonly member: Member;
  readonly mode: (typeof MODES)[number];
  private readonly deployment: Deployment;
  private readonly log: ServiceLog;
  private readonly stop = new AbortController();
  /** What `run` returned, once it has. */
  private setAside: readonly JobId[] | undefined;
  /** The sleep between two lists, while it is off the timetable. */
  private parked: Timer | undefined;
  /** The count of the deployment's changes at the last list, if that found nothing new. */
  private listedAt = -1;

  constructor(private readonly host: ServiceHost) {
    const { deployment, number } = host;
    const { name, skew } = host.shadowOf(JOB_ID).actor;
    this.deployment = deployment;
    this.mode = MODES[number - 1] ?? 'endless';
    this.member = new Member(deployment, name, 'supervisor', skew);
    this.log = new ServiceLog(host, this.member);
  }

  get isAtRest(): boolean {
    const { focus, changes } = this.deployment;
    const hasListed = this.mode === 'named' || this.parked || (!focus.skipsIdlePolls && this.listedAt === changes);
    return (
      this.member.hasEnded || (!!hasListed && [...this.log.takenUp].every((job) => this.host.shadowOf(job).isActive))
    );
  }

  begin(): void {
    const { deployment, member, host, mode } = this;
    const { poll, lease } = deployment.settings;
    const { name, runtime } = member.process;
    const ports = tapped(member, deployment.settings, (call) => this.route(call));
    const watch: Backend['watch'] = member.ports.backend.watch && ((job, options) => this.watch(job, options));
    const service = new Service({
      ...{ ...ports, name, poll, lease, runtime, next: deployment.harness.core.next },
      backend: { ...ports.backend, watch },
      onEvent: (event) => this.log.write(event),
      onFailure: (job, _, failure) => host.shadowOf(job).noteReported(failure),
    });
    const options = { jobs: mode === 'named' ? deployment.jobs : undefined, untilSettled: mode === 'until-settled' };
    member.afterTurn = () => this.afterTurn();
    member.onKilled = () => deployment.steps.applyUntold({ kind: 'crash', supervisor: host.number, for: poll });
    member.process.turn(async () => {
      this.setAside = await service.run({ ...options, signal: this.stop.signal });
    });
    this.afterTurn();
  }

  /** Tells it to stop. */
  signal(): void {
    if (this.member.hasEnded) return;
    for (const shadow of this.host.shadows) shadow.noteSignal();
    this.member.isStopping = true;
    this.member.process.turn(() => this.stop.abort());
    this.afterTurn();
  }

  /** The set of jobs, or what it has of them, may have changed. */
  unpark(): void {
    if (this.parked) resume(this.parked, this.deployment);
    this.parked = undefined;
  }

  private route(call: PortCall): void {
    if (this.host.service !== this) return;
    if (call.method === 'list') call.onDelivered = (result) => this.afterList(call, result);
    if (call.method === 'identify') this.deployment.later(() => callBackend(call));
    else if (call.method === 'list' || call.method === 'secretOf') askStore(call);
    else this.host.shadowOf(call.job).queue(call);
  }

  private async *watch(job: JobId, options: CallOptions): AsyncIterable<unknown> {
    const shadow = this.host.shadowOf(job);
    shadow.isRung = false;
    for await (const signal of this.member.ports.backend.watch?.(job, options) ?? []) {
      if (!options.signal.aborted) shadow.ring();
      yield signal;
    }
  }

  /** A list that finds nothing new, twice running, would only be repeated. */
  private afterList(call: PortCall, result: Result): void {
    const { deployment, member, log } = this;
    const { changes, settings, focus, timetable } = deployment;
    const timer = member.process.lastTimer;
    log.checkList(call, result);
    const isRepeat = this.listedAt === changes;
    this.listedAt = result.kind === 'done' && log.isEmpty && !member.isElsewhere ? changes : -1;
    if (!isRepeat || this.listedAt < 0 || timer?.delay !== settings.poll || !focus.skipsIdlePolls) return;
    timetable.remove(timer);
    this.parked = timer;
  }

  private afterTurn(): void {
    const { host, log, member, setAside } = this;
    if (host.service !== this) return;
    for (const job of log.takenUp) host.shadowOf(job).noteTimeOut();
    log.checkNews();
    for (const world of this.deployment.worlds.values()) this.takeUp(world.shadowOf(host.number));
    if (setAside && !member.hasEnded) this.end(setAside);
  }

  /** The shadow begins when the real supervisor does. */
  private takeUp(shadow: Shadow): void {
    const { world, queued } = shadow;
    if (!queued || shadow.isActive) return;
    if (this.stop.signal.aborted) shadow.fail(`called ${queued.method} after it had been told to stop`);
    this.log.checkTakenUp(world.id);
    shadow.begin((request, result) => this.log.checkReply(shadow, request, result));
  }

  private end(setAside: readonly JobId[]): void {
    const { deployment, member, host, stop } = this;
    const isOwed = ({ world: { id, ledger, store }, isActive }: Shadow) => {
      if (stop.signal.aborted || member.isElsewhere) return isActive;
      // A successor may have been made since its last list.
      const isKnown = this.log.takenUp.has(id) || !store.job.header.supersedes;
      return this.mode === 'endless' || setAside.includes(id) || (isKnown && !ledger.settled);
    };
    const world = host.shadows.find(isOwed)?.world;
    if (world)
      deployment.fail(world, 'always-supervised', `The service of ${member.process.name} returned, and left the job.`);
    this.log.checkSetAside(setAside);
    member.end(deployment.focus, stop.signal);
    host.noteEnded();
  }
}
