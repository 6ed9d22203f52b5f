import type { Instant } from '../../src/time.js';
import type { Mark } from '../scenario/anchor.js';
import { NEVER } from '../world/true-object.js';

export interface Cue {
  readonly at: Instant;
  /** A sleeping supervisor's next poll, which can be put off while nothing changes. */
  readonly isPoll?: boolean;
  run(): void | Promise<void>;
}

/** The story's clock. It stands still while Slurm works, so a slow machine changes no result. */
export class Timeline {
  now: Instant = 0;
  changedAt: Instant = 0;
  /** Every event so far, as anchors see them. */
  readonly marks: Mark[] = [];
  private cues: Cue[] = [];

  add(cue: Cue): void {
    this.cues.push(cue);
  }

  /** The earliest cue, the first added at a tie. */
  get first(): Cue | undefined {
    return earliest(this.cues);
  }

  get firstBesidesPolls(): Instant {
    return earliest(this.cues.filter(({ isPoll }) => !isPoll))?.at ?? NEVER;
  }

  async run(cue: Cue): Promise<void> {
    this.cues = this.cues.filter((each) => each !== cue);
    this.now = Math.max(this.now, cue.at);
    await cue.run();
  }

  stir(): void {
    this.changedAt = this.now;
  }

  mark(mark: Partial<Mark>): void {
    const blank = { lastOn: undefined, lastRequest: undefined, lastHappening: undefined, factWritten: undefined };
    this.marks.push({ ...blank, ...mark });
  }
}

export function earliest(cues: readonly (Cue | undefined)[]): Cue | undefined {
  return cues.reduce((best, cue) => (cue && (!best || cue.at < best.at) ? cue : best), undefined);
}
