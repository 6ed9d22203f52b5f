/** Forks are numbered from here. */
export const FORK = 100;

/** A model from a table of nodes: `{ moves, forks, drift, bad, badAtRest }`. Its states are mutable and drift in place. */
export function createModel({ nodes, initial = [0], driftMilliseconds = 0 }) {
  const pause = new Int32Array(new SharedArrayBuffer(4));
  return {
    initial: initial.map((node) => ({ node })),
    successors(state, visit) {
      for (const [move, node] of (nodes[state.node].moves ?? []).entries()) visit(move, { node });
    },
    forks(state, visit) {
      for (const [fork, node] of (nodes[state.node].forks ?? []).entries()) visit(FORK + fork, { node });
    },
    fingerprint: (state, hasher) => hasher.word(state.node),
    copy: (state) => ({ ...state }),
    drift(state) {
      const { drift } = nodes[state.node];
      if (drift === undefined) return undefined;
      if (driftMilliseconds) Atomics.wait(pause, 0, 0, driftMilliseconds);
      state.node = drift;
      return state;
    },
    properties: { good: (state) => !nodes[state.node].bad },
    atRest: { settled: (state) => !nodes[state.node].badAtRest },
  };
}
