const MOST_MUTANTS = 8192;

/** What the core reads and writes once `prepare.js` has rewritten it. */
globalThis.switchboard ??= { active: -1, reached: new Uint8Array(MOST_MUTANTS) };
export const { switchboard } = globalThis;

/** The mutants whose code has run since the last call. */
export function takeReached() {
  const { reached } = switchboard;
  const ids = [];
  for (let id = 0; id < MOST_MUTANTS; id++) if (reached[id]) ids.push(id);
  reached.fill(0);
  return ids;
}

export function assertRoomFor(id) {
  if (id >= MOST_MUTANTS) throw new Error(`There are over ${MOST_MUTANTS} mutants: raise MOST_MUTANTS.`);
}
