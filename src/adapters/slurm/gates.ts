import { messageOf } from '../../core/errors.js';
import type { Ref, SchedulerObject } from '../../core/objects.js';
import type { Known } from '../../core/ports.js';

/** What came of opening each gate. Slurm shows a gate that never opened just as it shows a hold made since. */
export class Gates {
  /** Why the latest open of each object failed. */
  private readonly shut = new Map<Ref, string>();
  /** Those that Slurm has released, and that the record has yet to show past the gate. */
  private readonly opened = new Set<Ref>();

  async open(ref: Ref, release: Promise<void>): Promise<void> {
    try {
      await release;
      this.opened.add(ref);
    } catch (error) {
      this.shut.set(ref, messageOf(error));
      throw error;
    }
  }

  /** One that was held again between two listings is shown as queued until the record has that, so the hold stays. */
  explain(object: SchedulerObject, known: Known | undefined): SchedulerObject {
    const { ref, state, adminHold, blocked } = object;
    if (state !== 'gated') this.shut.delete(ref);
    if (state === 'ended') this.opened.delete(ref);
    // What a status sees is never recorded, and what a supervisor sees may not be, so only the record ends the note.
    if (this.opened.has(ref) && known?.purpose === 'act') {
      const seen = known.objects.find((each) => each.ref === ref)?.seen;
      if (seen?.state !== 'gated' || adminHold || blocked) this.opened.delete(ref);
      else if (state === 'gated') return { ...object, state: 'queued' };
    }
    const reason = object.reason ?? this.shut.get(ref);
    return reason === object.reason ? object : { ...object, reason };
  }
}
