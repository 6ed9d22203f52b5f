import { END_CAUSES, type EndCause, type Ref } from '../../../src/core/objects.js';
import type { Duration, Instant } from '../../../src/core/time.js';
import type { ForecastPlan } from '../../story/forecast-plan.js';
import { NEVER } from '../../world/clock.js';
import type { Happening } from '../../world/event-names.js';
import { Scheduler } from '../../world/scheduler.js';
import type { WorldSettings } from '../../world/settings.js';
import type { TrueObject } from '../../world/true-object.js';
import { Arrivals } from './arrivals.js';
import { Work } from './work.js';

interface Hazard {
  readonly cause: EndCause;
  readonly arrivals: Arrivals;
  /** By the job's running time. */
  strikesAt: Duration;
}

/** The job's executions: how long each needs, and what is to cut it short. */
export class Executions {
  readonly work: Work;
  readonly ends: Partial<Record<EndCause, number>> = {};
  /** When the one that is running will be cut short, and by what. */
  doomedAt: Instant = NEVER;
  doom: EndCause = 'timeout';
  private object: TrueObject | undefined = undefined;
  private beganAt: Instant = 0;
  private runningTime: Duration = 0;
  private readonly hazards: Hazard[] = [];

  constructor(
    private readonly plan: ForecastPlan,
    seed: number,
  ) {
    const { job, every = {} } = plan;
    this.work = new Work(job);
    for (const cause of END_CAUSES) {
      const mean = every[cause];
      if (mean === undefined) continue;
      // The first of many nodes to die does so that many times sooner.
      const arrivals = new Arrivals(seed, cause, cause === 'node-loss' ? mean / (job.nodes ?? 1) : mean);
      this.hazards.push({ cause, arrivals, strikesAt: arrivals.gap() });
    }
  }

  /** Returns when it will complete, if nothing comes first. At a tie it does. */
  begin(object: TrueObject, now: Instant): Instant {
    this.end(now, 'killed');
    const needs = this.work.begin();
    let lives: number = this.plan.job.timeLimit ?? NEVER;
    this.doom = 'timeout';
    for (const hazard of this.hazards) {
      while (hazard.strikesAt <= this.runningTime) hazard.strikesAt += hazard.arrivals.gap();
      if (hazard.strikesAt - this.runningTime >= lives) continue;
      lives = hazard.strikesAt - this.runningTime;
      this.doom = hazard.cause;
    }
    this.object = object;
    this.beganAt = now;
    this.doomedAt = lives < needs ? now + lives : NEVER;
    return now + needs;
  }

  /** Call after each event: the execution may have completed, or been stopped. */
  look(now: Instant): void {
    const { object } = this;
    if (object && object.state !== 'running') this.end(now, object.fate === 'completed' ? 'completed' : 'killed');
  }

  /** There is no cause if the run is given up. */
  end(now: Instant, cause: EndCause | undefined): void {
    if (!this.object) return;
    this.work.end(now - this.beganAt, cause);
    this.runningTime += now - this.beganAt;
    if (cause) this.ends[cause] = (this.ends[cause] ?? 0) + 1;
    this.object = undefined;
    this.doomedAt = NEVER;
  }
}

/** The simulated scheduler, for a job whose executions differ in length. */
export class ForecastScheduler extends Scheduler {
  constructor(
    settings: WorldSettings,
    private readonly job: ForecastPlan['job'],
    private readonly onBegin: Pick<Executions, 'begin'>,
  ) {
    super(settings, job.runs);
  }

  override advance(now: Instant): [Happening, Ref] {
    const happened = super.advance(now);
    const object = happened[0] === 'execution-begins' ? this.find(happened[1]) : undefined;
    if (object) {
      object.completesAt = this.onBegin.begin(object, now);
      this.touch(object);
    }
    return happened;
  }

  /**
   * All of an execution's nodes go by one name, as in Slurm's lists. The protocol treats them alike when any is lost,
   * and so a run costs no more on many nodes than on one.
   */
  protected override lastNodes(): string[] {
    const { nodes = 1 } = this.job;
    const last = this.nodesUsed * nodes;
    return [nodes === 1 ? `n${last}` : `n[${last - nodes + 1}-${last}]`];
  }
}
