import type { EndCause } from '../../../src/core/objects.js';
import type { RecoveryHold } from '../../../src/core/record/facts.js';
import { isTerminal } from '../../../src/core/record/job.js';
import type { Duration, Instant } from '../../../src/core/time.js';
import { createWorld, type WorldOptions } from '../../drivers/machines/create.js';
import type { Harness } from '../../drivers/machines/harness.js';
import type { MachineWorld } from '../../drivers/machines/machine-world.js';
import { FORECAST_DEFAULTS, type ForecastPlan, TROUBLES, type Trouble } from '../../story/forecast-plan.js';
import { MOST_EVENTS } from '../../story/player.js';
import { failureOf, Run } from '../../story/simulate.js';
import { NEVER } from '../../world/clock.js';
import type { Disturbance } from '../../world/disturbance-types.js';
import { disturb } from '../../world/disturbances.js';
import { nextChange } from '../../world/idle.js';
import { Arrivals } from './arrivals.js';
import { Executions, ForecastScheduler } from './executions.js';
import { VainAsking } from './vain-asking.js';

/** Why a run was left with no outcome, though more would have happened. */
export type Cutoff = 'give-up' | 'event-limit' | 'violation';

export class ForecastRun extends Run {
  constructor(
    world: MachineWorld,
    readonly executions: Pick<Executions, 'work' | 'ends'>,
    readonly cutoff: Cutoff | undefined,
    /** How often a person had to act. */
    readonly answers: number,
  ) {
    const [violation] = world.violations;
    super(world, violation, violation ? [failureOf(violation)] : []);
  }
}

/** Plays a plan on the core, with every invariant checked. The run depends on the plan and the seed alone. */
export function playForecast(plan: ForecastPlan, seed: number, harness: Harness, how: WorldOptions = {}): ForecastRun {
  return new ForecastPlayer(plan, seed, harness, how).play();
}

interface Recurring {
  readonly step: Disturbance & { readonly for: Duration };
  readonly arrivals: Arrivals;
  at: Instant;
}

class ForecastPlayer {
  private readonly world: MachineWorld;
  private readonly executions: Executions;
  private readonly vainAsking = new VainAsking();
  private readonly troubles: Recurring[] = [];
  private troubleAt: Instant = NEVER;
  /** When each dead node is repaired, the soonest first. */
  private readonly repairs: Instant[] = [];
  /** The hold of which a person was last told, and when they will act on it. */
  private toldOf: RecoveryHold | undefined = undefined;
  private answerAt: Instant = NEVER;
  private answers = 0;

  constructor(
    private readonly plan: ForecastPlan,
    seed: number,
    harness: Harness,
    how: WorldOptions,
  ) {
    const executions = new Executions(plan, seed);
    this.executions = executions;
    this.world = createWorld(harness, plan, {
      ...how,
      scheduler: (settings) => new ForecastScheduler(settings, plan.job, executions),
    });
    for (const trouble of TROUBLES) {
      const mean = plan.every?.[trouble];
      if (mean === undefined) continue;
      for (const [index, step] of this.stepsOf(trouble).entries()) {
        const arrivals = new Arrivals(seed, `${trouble} ${index}`, mean);
        this.troubles.push({ step, arrivals, at: this.world.now + arrivals.gap() });
      }
    }
    this.troubleAt = Math.min(...this.troubles.map(({ at }) => at));
  }

  play(): ForecastRun {
    const { world, executions } = this;
    const cutoff = this.playToOutcome();
    executions.end(world.now, undefined);
    if (!cutoff) {
      while (world.events < MOST_EVENTS && world.step());
      if (world.events < MOST_EVENTS) world.judgeRest();
    }
    return new ForecastRun(world, executions, cutoff, this.answers);
  }

  /** Or up to where nothing more will happen to the job. */
  private playToOutcome(): Cutoff | undefined {
    const { world, executions, repairs } = this;
    const { giveUpAfter = FORECAST_DEFAULTS.giveUpAfter } = this.plan;
    while (!isTerminal(world.store.job)) {
      if (world.halted) return 'violation';
      if (world.events >= MOST_EVENTS) return 'event-limit';
      const awaited = Math.min(executions.doomedAt, repairs[0] ?? NEVER, this.answerAt);
      if (awaited === NEVER && world.scheduler.due === NEVER && nextChange(world) === NEVER) break;
      const next = Math.min(awaited, this.troubleAt);
      const horizon = Math.min(next, giveUpAfter);
      if (world.step(horizon)) {
        executions.look(world.now);
        this.vainAsking.look(world, horizon);
        if (world.factWritten === 'delivered') this.tell();
      } else if (!world.halted) {
        if (next > giveUpAfter) return 'give-up';
        this.takeWhatIsDue();
      }
    }
    return undefined;
  }

  private takeWhatIsDue(): void {
    const { world, executions, repairs } = this;
    if (executions.doomedAt <= world.now) this.endExecution(executions.doom);
    else if ((repairs[0] ?? NEVER) <= world.now) this.repair();
    else if (this.answerAt <= world.now) this.answer();
    else this.trouble();
  }

  private endExecution(cause: EndCause): void {
    const { world } = this;
    this.executions.end(world.now, cause);
    if (cause === 'node-loss') {
      this.repairs.push(world.now + this.lengthOf(cause));
      disturb(world, { kind: 'lose-node', dead: true });
    } else {
      disturb(world, { kind: 'end', cause, exitCode: cause === 'failed' ? this.plan.job.exitCode : undefined });
    }
  }

  private repair(): void {
    const { scheduler } = this.world;
    this.repairs.shift();
    // The step restores the last node in the list, and the one to be repaired is the first.
    scheduler.unreachable = [...scheduler.unreachable.slice(1), ...scheduler.unreachable.slice(0, 1)];
    disturb(this.world, { kind: 'restore-node' });
  }

  /** A reminder of the same hold does not make anybody come sooner, or later. */
  private tell(): void {
    const { answersIn, does } = { ...FORECAST_DEFAULTS.person, ...this.plan.person };
    const hold = this.world.store.job.recoveryHold;
    if (!hold || hold === this.toldOf || does === 'nothing') return;
    this.toldOf = hold;
    this.answerAt = this.world.now + answersIn;
  }

  private answer(): void {
    const { world, toldOf } = this;
    this.answerAt = NEVER;
    if (world.store.job.recoveryHold !== toldOf) return;
    this.answers++;
    if (toldOf?.cause === 'lost' && this.executions.work.isComplete)
      disturb(world, { kind: 'conclude', outcome: 'succeeded' });
    else disturb(world, { kind: this.plan.person?.does === 'cancel' ? 'cancel' : 'resubmit' });
  }

  /** The time to the next of its kind counts from its end. */
  private trouble(): void {
    const due = this.troubles.find(({ at }) => at === this.troubleAt) as Recurring;
    disturb(this.world, due.step);
    due.at += due.step.for + due.arrivals.gap();
    this.troubleAt = Math.min(...this.troubles.map(({ at }) => at));
  }

  private stepsOf(trouble: Trouble): Recurring['step'][] {
    const length = this.lengthOf(trouble);
    if (trouble !== 'crash') return [{ kind: 'outage', of: trouble === 'outage' ? 'scheduler' : 'store', for: length }];
    return this.world.actors.map((_, index) => ({ kind: 'crash', supervisor: index + 1, for: length }));
  }

  private lengthOf(kind: Trouble | 'node-loss'): Duration {
    return this.plan.lasts?.[kind] ?? FORECAST_DEFAULTS.lasts[kind];
  }
}
