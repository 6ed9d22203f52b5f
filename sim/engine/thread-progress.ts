/** A cache line each, so that threads do not slow each other. */
const BYTES_PER_THREAD = 128;
const [STATES, TRANSITIONS, AT] = [0, 1, 2];

/** What one thread has done and is doing. It is shared, so it can be read while the thread is busy, stuck or dead. */
export class ThreadProgress {
  private readonly values: Float64Array;

  constructor(readonly buffer = new SharedArrayBuffer(BYTES_PER_THREAD)) {
    this.values = new Float64Array(buffer);
  }

  get states(): number {
    return this.values[STATES] ?? 0;
  }

  get transitions(): number {
    return this.values[TRANSITIONS] ?? 0;
  }

  /** The id of the state that the model was last given, or 0 when idle. */
  get at(): number {
    return this.values[AT] ?? 0;
  }

  set at(id: number) {
    this.values[AT] = id;
  }

  count(states: number, transitions: number): void {
    this.values[STATES] = this.states + states;
    this.values[TRANSITIONS] = this.transitions + transitions;
  }
}
