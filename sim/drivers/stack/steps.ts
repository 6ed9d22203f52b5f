import type { JobId } from '../../../src/core/objects.js';
import { speller, unknownWord } from '../../../src/core/words.js';
import type { ClusterStep, Disturbance } from '../../world/disturbance-types.js';
import { disturb } from '../../world/disturbances.js';
import type { Placement } from '../../world/scheduler.js';
import type { Plan, StackControls } from '../../world/stack-controls.js';
import type { TrueObject } from '../../world/true-object.js';
import type { World } from '../../world/world.js';
import { JOB_ID } from '../machines/create.js';
import type { Deployment } from './deployment.js';
import { Looker } from './looks.js';
import type { NodeStep } from './shared-nodes.js';
import { nodeOf, stepsFor, wouldLoseSecond } from './shared-nodes.js';
import type { StackWorld } from './stack-world.js';
import { TRIAL_NAMES, tryOut } from './trials.js';

/** They break the protocol's assumptions by reaching inside the simulated store or scheduler's answers. */
const ONLY_FOR_MACHINES: readonly string[] = [
  'forget-commit',
  'forget-submit',
  'detach-process',
  'admin-open',
  'stale',
];
export const BUILT_IN_COMMANDS = ['sqlite', 'list', 'secret', 'watch'] as const;

/** What a step does on a stack, beyond what it does to one job's world. */
export class StackSteps implements StackControls {
  /** A step is being passed on from the job that it was aimed at, or is the outcome of another. */
  isUntold = false;
  private isRelayed = false;
  /** The step under way, for the stack's listeners. */
  current: ClusterStep | undefined;

  constructor(private readonly deployment: Deployment) {}

  get jobs(): readonly JobId[] {
    return this.deployment.jobs;
  }

  get events(): number {
    return [...this.deployment.worlds.values()].reduce((sum, { events }) => sum + events, 0);
  }

  isDownForGood(supervisor: number): boolean {
    return this.deployment.services[supervisor - 1]?.isDownForGood === true;
  }

  /** For a step that no story gave. */
  applyUntold(step: Disturbance, world = this.deployment.focus): string | undefined {
    const { isUntold } = this;
    this.isUntold = true;
    try {
      return disturb(world, step);
    } finally {
      this.isUntold = isUntold;
    }
  }

  plan(aimedAt: World, step: Disturbance, usual: Plan): Plan {
    const world = aimedAt as StackWorld;
    const plan = this.isRelayed ? this.relayed(step, usual) : this.own(world, step, usual);
    if (typeof plan === 'string') return plan;
    return {
      target: plan.target,
      apply: () => {
        this.deployment.noteChange();
        this.current = step as ClusterStep;
        plan.apply();
      },
      afterwards: plan.afterwards,
    };
  }

  /** The process is one for all jobs, and the first world has dealt with it. */
  private relayed(step: Disturbance, usual: Plan): Plan {
    return ['crash', 'restart', 'shut-down', 'wrong-cluster'].includes(step.kind) ? { apply() {} } : usual;
  }

  private own(world: StackWorld, step: Disturbance, usual: Plan): Plan {
    const { deployment } = this;
    const { stack, now } = deployment;
    if (stack.lacks?.includes(step.kind) || ONLY_FOR_MACHINES.includes(step.kind === 'fault' ? step.is : step.kind))
      return 'this stack has no counterpart for it';
    const host = deployment.services[(('supervisor' in step ? step.supervisor : undefined) ?? 1) - 1];
    if (!host) return 'there is no such supervisor';
    const forAll = (apply: () => void): Plan => ({ apply, afterwards: () => this.relay(world, () => [step]) });
    const DOWN = 'that supervisor is down';
    switch (step.kind) {
      case 'crash':
        return host.member ? forAll(() => host.crash(step.for)) : `${DOWN} already`;
      case 'restart':
        if (host.isStoppingForGood && !this.isUntold) return { apply: () => host.restartOnceStopped() };
        return host.member && !this.isUntold ? 'that supervisor is not down' : forAll(() => host.start());
      case 'shut-down':
        return host.isUp ? forAll(() => host.shutDown(step.for)) : DOWN;
      case 'wrong-cluster':
        return forAll(() => {
          deployment.elsewhereUntil = Math.max(deployment.elsewhereUntil, now + step.for);
          deployment.trouble(step.for);
          deployment.schedule(step.for, () => this.bringBack());
          host.start();
        });
      case 'pause': {
        const process = host.member?.process;
        if (!process) return DOWN;
        return forAll(() => {
          process.pausedUntil = Math.max(process.pausedUntil, now + step.for);
          for (const each of deployment.worlds.values())
            each.shadowOf(host.number).actor.pausedUntil = process.pausedUntil;
          deployment.trouble(step.for);
        });
      }
      case 'outage':
        return typeof usual === 'string'
          ? usual
          : forAll(() => {
              usual.apply();
              deployment.trouble(step.for);
            });
      case 'purge':
        return typeof usual === 'string' ? usual : forAll(usual.apply);
      case 'lose-node':
      case 'restore-node':
      case 'power-off-node':
        return typeof usual === 'string' ? usual : this.onNode(world, step, usual);
      case 'submit':
        if (world.store.job.header.supersedes) return 'a successor is submitted again from the first job';
        if (world.id !== JOB_ID && step.spec?.endsWith('successor')) return 'only the first job can have a successor';
        return now < deployment.elsewhereUntil ? 'a submit would make a job of the other cluster' : usual;
      case 'fault': {
        const commands = [...BUILT_IN_COMMANDS, ...(stack.commands ?? [])];
        return step.command === undefined || commands.includes(step.command)
          ? usual
          : unknownWord('command', step.command, commands);
      }
      case 'turn-to': {
        const other = deployment.worlds.get(step.job);
        return other
          ? { apply() {}, afterwards: () => (deployment.focus = other) }
          : unknownWord('job', step.job, deployment.jobs);
      }
      case 'look':
        return { apply: () => new Looker(world, step).begin() };
      case 'signal':
        return deployment.watches.isAnyOpen ? { apply: () => deployment.watches.signal(world) } : 'nobody watches';
      case 'mishap':
        return this.mishap(world, step.name);
      default:
        return usual;
    }
  }

  private bringBack(): void {
    const { services, now, elsewhereUntil } = this.deployment;
    for (const { member, number } of services)
      if (member?.isElsewhere && now >= elsewhereUntil) this.applyUntold({ kind: 'restart', supervisor: number });
  }

  /** Only trying tells whether it is possible, so it has happened by the time that it is recorded. */
  private mishap(world: StackWorld, written: string): Plan {
    const { id, deployment } = world;
    const { mishaps = {} } = deployment.stack;
    const names = [...Object.keys(mishaps), ...TRIAL_NAMES];
    const name = speller(names)(written) ?? written;
    const mishap = Object.hasOwn(mishaps, name) ? mishaps[name] : undefined;
    if (!mishap && TRIAL_NAMES.includes(name)) return tryOut(name, world) ?? { apply() {} };
    if (!mishap) return unknownWord('mishap', name, names);
    const lacking = mishap(deployment.cluster, id);
    deployment.mayDoubtNodes ||= lacking === undefined;
    return lacking ?? { apply() {}, afterwards: () => this.stirAll() };
  }

  private onNode(world: StackWorld, step: NodeStep, usual: Exclude<Plan, string>): Plan {
    const { deployment } = this;
    const node = nodeOf(step, usual.target as TrueObject | Placement);
    const isSecond =
      step.kind !== 'restore-node' && [...deployment.worlds.values()].some((each) => wouldLoseSecond(each, node));
    if (isSecond && !deployment.lostNodes.includes(node)) return 'another job on that node has lost one already';
    deployment.mayDoubtNodes = true;
    const afterwards = () => {
      this.relay(world, (other) => stepsFor(other, step, node));
      this.stirAll();
    };
    return { apply: usual.apply, afterwards };
  }

  /** What an adapter says of one job's objects may depend on all nodes, and on its scheduler's own state. */
  private stirAll(): void {
    for (const world of this.deployment.worlds.values()) world.stir();
  }

  private relay(from: StackWorld, stepsOf: (world: StackWorld) => Iterable<Disturbance>): void {
    this.isRelayed = true;
    try {
      for (const world of this.deployment.worlds.values())
        if (world !== from) for (const step of stepsOf(world)) this.applyUntold(step, world);
    } finally {
      this.isRelayed = false;
    }
  }
}
