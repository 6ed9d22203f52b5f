import type { JobId } from '../../../src/core/objects.js';
import type { Job } from '../../../src/core/record/job.js';
import type { PortRequest, Result } from '../../../src/core/requests.js';
import type { ServiceEvent } from '../../../src/runtime/service.js';
import { REPLY_TIMEOUT } from '../../../src/runtime/timing.js';
import { JOB_ID } from '../machines/create.js';
import { isSameData } from './data.js';
import type { Member } from './member.js';
import type { PortCall } from './port-call.js';
import { untruthInProgress } from './progress-lines.js';
import type { ServiceHost } from './service-host.js';
import type { Shadow } from './shadow.js';

/** Holds what a service tells its listener to what it really did. */
export class ServiceLog {
  /** The jobs that it has said it found, and has not said are settled. */
  readonly takenUp = new Set<JobId>();
  private readonly setAside = new Map<JobId, string>();
  private readonly lastRead = new Map<JobId, Job>();
  /** Of the latest turn. */
  private lines: ServiceEvent[] = [];

  constructor(
    private readonly host: ServiceHost,
    private readonly member: Member,
  ) {}

  get isEmpty(): boolean {
    return this.lines.length === 0;
  }

  write(line: ServiceEvent): void {
    this.lines.push(line);
  }

  checkNews(): void {
    if (!this.isEmpty) for (const line of this.lines.splice(0)) this.hear(line);
  }

  checkTakenUp(job: JobId): void {
    if (!this.takenUp.has(job)) this.fail(job, 'has no word of finding a job that it supervises');
  }

  /** A list that it had given up on tells it nothing. */
  checkList({ returned, sentAt }: PortCall, result: Result): void {
    const { deployment, isStopping, hasEnded } = this.member;
    if (isStopping || hasEnded || deployment.now - sentAt >= REPLY_TIMEOUT) return;
    const hasFailed = this.lines.some(
      (line) => line.kind === 'list-failed' && 'reason' in result && line.reason === result.reason,
    );
    if (hasFailed !== 'reason' in result) this.fail(JOB_ID, 'has no word of a list that failed');
    const isFound = (job: JobId) =>
      this.takenUp.has(job) || this.lines.some((line) => line.kind === 'found' && line.job === job);
    const missed = (returned as JobId[] | undefined)?.find(
      (job) => !isFound(job) && !deployment.worldOf(job).ledger.settled,
    );
    if (missed) this.fail(missed, 'has no word of finding a job that its list gave');
  }

  checkReply({ world: { id }, actor, isLeaving }: Shadow, request: PortRequest, result: Result): void {
    if (result.kind === 'record') this.lastRead.set(id, result.job);
    const written = request.kind === 'commit' && result.kind === 'done' ? request.fact : undefined;
    const lines = this.lines.filter((line) => 'job' in line && line.job === id);
    const problem = (written || lines.length > 0) && untruthInProgress(lines, written, this.lastRead.get(id));
    if (problem) this.fail(id, problem);
    if (actor.stage === 'gone' && !isLeaving && !lines.some(({ kind }) => kind === 'settled'))
      this.fail(id, 'has no word of the settling');
  }

  checkSetAside(returned: readonly JobId[]): void {
    const told = [...this.setAside.keys()];
    if (!isSameData(returned, told))
      this.fail(JOB_ID, `has [${told}] as set aside, and the service returned [${returned}]`);
  }

  private hear(line: ServiceEvent): void {
    const { deployment, isElsewhere, process } = this.member;
    if (line.kind === 'list-failed' && deployment.now > deployment.troubledUntil)
      this.fail(JOB_ID, `has a list that failed with nothing wrong: ${line.reason}`);
    if (line.kind === 'list-failed' || 'detail' in line) return;
    const { job } = line;
    const { world } = this.host.shadowOf(job);
    if (line.kind === 'set-aside') {
      if (!isElsewhere)
        deployment.fail(
          world,
          'always-supervised',
          `The service of ${process.name} set the job aside: ${line.reason}.`,
        );
      if (this.setAside.get(job) === line.reason) this.fail(job, 'sets the job aside twice for one reason');
      this.setAside.set(job, line.reason);
    } else if (line.kind === 'found') {
      if (this.takenUp.has(job)) this.fail(job, 'finds a job that it had already');
      this.takenUp.add(job);
    } else {
      if (!world.ledger.settled) this.fail(job, 'tells of a settling that is not in the record');
      this.takenUp.delete(job);
      this.setAside.delete(job);
    }
  }

  private fail(job: JobId, problem: string): void {
    const { deployment, process } = this.member;
    deployment.fail(deployment.worldOf(job), 'reports-true', `The log of ${process.name} ${problem}.`);
  }
}
