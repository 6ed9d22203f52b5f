import type { Ref } from '../../src/core/objects.js';
import type { Escalation } from '../../src/core/record/facts.js';
import type { ObjectNotes } from './object-notes.js';

/** Up to this many objects, a ledger's lists are quicker to search, and to copy, than an index of them. */
export const MOST_UNINDEXED = 128;

/** For a long run, in which each submission would otherwise cost more than the one before. */
export class LedgerIndex {
  /** The notes that have been handed out, and so may have changed, since they last forgot the truth. */
  readonly touched: Set<ObjectNotes>;
  /** The ledger's own list, which is shared with no copy and so can grow in place. */
  readonly told: Escalation[] = [];
  private readonly byRef: Map<Ref, ObjectNotes>;
  private readonly subjects = new Set<string>();

  constructor(notes: readonly ObjectNotes[], told: readonly Escalation[]) {
    this.touched = new Set(notes);
    this.byRef = new Map(notes.map((each) => [each.ref, each]));
    for (const escalation of told) this.addTold(escalation);
  }

  notesOn(ref: Ref): ObjectNotes | undefined {
    const notes = this.byRef.get(ref);
    if (notes) this.touched.add(notes);
    return notes;
  }

  addNotes(notes: ObjectNotes): void {
    this.byRef.set(notes.ref, notes);
    this.touched.add(notes);
  }

  addTold(escalation: Escalation): void {
    this.told.push(escalation);
    this.subjects.add(`${escalation.kind} ${escalation.subject}`);
  }

  hasTold(kind: Escalation['kind'], subject: string): boolean {
    return this.subjects.has(`${kind} ${subject}`);
  }
}
