import type { EndCause } from '../../../src/core/objects.js';
import type { Duration } from '../../../src/core/time.js';
import type { ForecastJob } from '../../story/forecast-plan.js';

/** What the job's program gets done over its executions. The protocol knows nothing of this. */
export class Work {
  /** What is done and not lost: up to the last save, or all of it once an execution has completed. */
  kept: Duration = 0;
  lost: Duration = 0;
  /** Spent on saving and on restarting. */
  overhead: Duration = 0;
  isComplete = false;
  private saved: Duration = 0;
  private executions = 0;

  constructor(private readonly job: ForecastJob) {}

  /** An execution begins. Returns how long it would take to complete. */
  begin(): Duration {
    const { runs, savesEvery = runs, saveTakes = 0 } = this.job;
    this.goBackToSave();
    this.executions++;
    const left = runs - this.saved;
    // No save follows the last of the work.
    return this.startUp + left + (Math.ceil(left / savesEvery) - 1) * saveTakes;
  }

  /** It ends after this long. There is no cause if the run is given up while it goes on. */
  end(elapsed: Duration, cause: EndCause | undefined): void {
    const { savesOn = [], saveTakes = 0 } = this.job;
    const { done, saved } = this.progressAfter(elapsed);
    this.isComplete = cause === 'completed';
    const isWarned = cause !== undefined && !this.isComplete && savesOn.includes(cause);
    const last = isWarned ? Math.max(saved, this.progressAfter(elapsed - saveTakes).done) : saved;
    // A job that is warned stops its work in order to save.
    const worked = isWarned ? last : done;
    const kept = this.isComplete || cause === undefined ? worked : last;
    this.overhead += elapsed - worked;
    this.lost += worked - kept;
    this.kept = this.saved + kept;
    this.saved += last;
  }

  /** A completion that nobody saw, or that a rule answers, is done over from the last save. */
  private goBackToSave(): void {
    this.lost += this.kept - this.saved;
    this.kept = this.saved;
    this.isComplete = false;
  }

  private get startUp(): Duration {
    return this.executions > 1 ? (this.job.restartTakes ?? 0) : 0;
  }

  /** Of the current execution alone. A save counts from the moment at which it ends. */
  private progressAfter(elapsed: Duration): { done: Duration; saved: Duration } {
    const { runs, savesEvery = runs, saveTakes = 0 } = this.job;
    const left = runs - this.saved;
    const working = Math.max(0, elapsed - this.startUp);
    const saves = Math.min(Math.floor(working / (savesEvery + saveTakes)), Math.ceil(left / savesEvery) - 1);
    const saved = saves * savesEvery;
    return { done: saved + Math.min(working - saves * (savesEvery + saveTakes), savesEvery), saved };
  }
}
