import { messageOf, UnsupportedError } from '../../../src/core/errors.js';
import type { JobId, SchedulerObject } from '../../../src/core/objects.js';
import { itemsOf, rowsOf } from '../../../src/core/record/collections.js';
import type { Job, State, Transition } from '../../../src/core/record/job.js';
import { isTerminal } from '../../../src/core/record/job.js';
import { project } from '../../../src/core/status/project.js';
import type { Status, StatusEvent } from '../../../src/core/status/status.js';
import type { Instant } from '../../../src/core/time.js';
import { Observer } from '../../../src/runtime/observer.js';
import { REPLY_TIMEOUT } from '../../../src/runtime/timing.js';
import type { StackStep } from '../../world/disturbance-types.js';
import { LOOKS_FOR } from '../../world/disturbance-types.js';
import { callBackend } from './backend-calls.js';
import { brief, isSameData } from './data.js';
import { Member } from './member.js';
import type { Outcome, PortCall } from './port-call.js';
import type { StackWorld } from './stack-world.js';
import { askStore } from './store-calls.js';
import { tapped } from './taps.js';

type LookStep = StackStep & { kind: 'look' };

/** What the ports told a look about one job. They are held to the truth apart, so the look need only agree with them. */
interface Told {
  record?: Job;
  objects?: readonly SchedulerObject[];
  owned?: boolean;
  isElsewhere?: boolean;
  at?: Instant;
}

/** A person's `status`, `list` or `watch`, in a process of its own, with the real Observer. */
export class Looker {
  private readonly member: Member;
  private readonly observer: Observer;
  private readonly stop = new AbortController();
  private readonly told = new Map<JobId, Told>();
  private readonly states: State[] = [];
  private listed: readonly JobId[] = [];
  private lastCallAt: Instant;
  private outcome: Outcome | undefined;

  constructor(
    private readonly world: StackWorld,
    private readonly step: LookStep,
  ) {
    const { deployment, settings } = world;
    const member = new Member(deployment, 'person', 'observer', settings.personSkew);
    this.member = member;
    this.lastCallAt = world.now;
    member.isWithoutStore = step.store === false;
    const { backend, store } = tapped(member, settings, (call) => this.route(call));
    const watch = member.ports.backend.watch?.bind(member.ports.backend);
    const { runtime } = member.process;
    this.observer = new Observer({
      backend: { ...backend, watch },
      store: member.isWithoutStore ? undefined : store,
      runtime,
      poll: settings.poll,
    });
  }

  begin(): void {
    const { member, stop, world } = this;
    const { deployment, process } = member;
    const giveUp = () => {
      if (this.step.with === 'watch') this.checkPace();
      member.isStopping = true;
      process.turn(() => stop.abort());
      if (!this.outcome) this.fail('did not end when it was told to');
      member.afterTurn();
    };
    const timeUp = deployment.schedule(this.step.for ?? LOOKS_FOR, giveUp, process);
    member.afterTurn = () => {
      if (!this.outcome) return;
      member.afterTurn = () => {};
      deployment.timetable.remove(timeUp);
      this.judge(this.outcome);
      member.end(world, stop.signal);
    };
    process.turn(() => {
      this.look().then(
        (value) => (this.outcome = { value }),
        (error) => (this.outcome = { error }),
      );
    });
    member.afterTurn();
  }

  private readonly events: StatusEvent[] = [];

  private async look(): Promise<unknown> {
    const { observer, step, world } = this;
    const { signal } = this.stop;
    if (step.with === 'status') return observer.get(world.id, { signal });
    if (step.with === 'list')
      return observer.list({ settled: step.settled, states: step.state && [step.state] }, { signal });
    for await (const event of observer.watch(world.id, { signal })) this.events.push(event);
    return undefined;
  }

  private route(call: PortCall): void {
    const { deployment } = this.member;
    this.checkPace();
    this.lastCallAt = deployment.now;
    call.onDelivered = (result) => {
      const told = this.told.get(call.job) ?? {};
      this.told.set(call.job, told);
      told.at = deployment.now + this.member.process.skew;
      told.isElsewhere ||= call.isWrongCluster;
      if (result.kind === 'record') told.record = result.job;
      if (result.kind === 'found') told.objects = result.objects;
      if (result.kind === 'found') this.states.push(project(call.job, result.objects, { now: 0 }).state);
      if (call.method === 'owner') told.owned = call.returned !== undefined;
      if (call.method === 'list') this.listed = (call.returned as JobId[] | undefined) ?? [];
    };
    if (call.isForStore) askStore(call);
    else deployment.later(() => callBackend(call));
  }

  private checkPace(): void {
    const { now, settings } = this.world;
    if (now - this.lastCallAt > settings.poll + 2 * REPLY_TIMEOUT) this.fail('stopped looking');
  }

  private judge(outcome: Outcome): void {
    const { step, world, stop, member } = this;
    const { deployment } = world;
    if (step.with === 'watch') this.judgeEvents('value' in outcome);
    if ('error' in outcome) {
      const isUnfit = step.with === 'list' && member.isWithoutStore && outcome.error instanceof UnsupportedError;
      const isExcused = isUnfit || stop.signal.aborted || this.lastCallAt <= deployment.troubledUntil;
      if (!isExcused) this.fail(`failed with nothing wrong: ${messageOf(outcome.error)}`);
    } else if (step.with === 'status') {
      this.compare(outcome.value as Status, world.id);
    } else if (step.with === 'list') {
      const statuses = outcome.value as Status[];
      const isWanted = (job: JobId) =>
        (step.settled || !this.told.get(job)?.record?.settled) &&
        (step.state ?? this.statusOf(job).state) === this.statusOf(job).state;
      const [shown, wanted] = [statuses.map(({ job }) => job), this.listed.filter(isWanted)];
      const omitted = deployment.jobs.find((job) => step.settled && !this.listed.includes(job) && job !== 'successor');
      if (!isSameData(shown, wanted) || omitted) this.fail(`gave the jobs [${shown}], and not [${omitted ?? wanted}]`);
      for (const status of statuses) this.compare(status, status.job);
    }
  }

  private judgeEvents(hasReturned: boolean): void {
    const record = this.told.get(this.world.id)?.record;
    const steps = (events: readonly Pick<Transition, 'from' | 'to'>[]) =>
      events.map(({ from, to }) => `${from} to ${to}`);
    const states = ['pending' as const, ...this.states].filter((state, index, all) => state !== all[index - 1]);
    const history = record
      ? itemsOf(record.history).reverse()
      : states.slice(1).map((to, index) => ({ from: states[index] as State, to }));
    if (!isSameData(steps(this.events), steps(history)))
      this.fail(`told of [${steps(this.events)}], and the history is [${steps(history)}]`);
    if (hasReturned !== (record !== undefined && isTerminal(record)))
      this.fail(hasReturned ? 'ended before the job did' : 'went on after the job had ended');
  }

  private statusOf(job: JobId): Status {
    const { record, objects, owned, at = 0 } = this.told.get(job) ?? {};
    const lastSeen = record ? rowsOf(record.objects).flatMap(({ seen, foreign }) => (foreign ? [] : (seen ?? []))) : [];
    return project(record ?? job, objects ?? lastSeen, { now: at, owned });
  }

  private compare(status: Status, job: JobId): void {
    const truth = this.statusOf(job);
    const { isElsewhere } = this.told.get(job) ?? {};
    const isSame = (key: keyof Status) =>
      key === 'reason' && isElsewhere
        ? status.reason.startsWith(truth.reason) && status.reason !== truth.reason
        : isSameData(status[key], truth[key]);
    const key = (Object.keys(truth) as (keyof Status)[]).find((each) => !isSame(each));
    if (key) this.fail(`gave ${key} ${brief(status[key])} for job ${job}, and it is ${brief(truth[key])}`);
  }

  private fail(problem: string): void {
    this.world.deployment.fail(this.world, 'reports-true', `A person's ${this.step.with} ${problem}.`);
  }
}
