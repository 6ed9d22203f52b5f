import { isMainThread } from 'node:worker_threads';

const mishaps = {
  throw() {
    throw new Error('no such job');
  },
  spin() {
    for (;;);
  },
  exit: () => process.exit(7),
};

/** An endless tree of numbers. Each node drifts through `tail` more states; expanding node `at` has a mishap. */
export async function createModel({ width = 2, tail = 0, mishap, at, failInWorker } = {}) {
  if (failInWorker && !isMainThread) throw new Error('no licence');
  let judged = 0;
  return {
    initial: [{ node: 0, step: 0 }],
    successors({ node, step }, visit) {
      if (node === at) mishaps[mishap]();
      for (let move = 0; move < width; move++) visit(move, { node: node * width + move + 1, step });
    },
    drift: ({ node, step }) => (step < tail ? { node, step: step + 1 } : undefined),
    fingerprint({ node, step }, hasher) {
      hasher.number(node);
      hasher.word(step);
    },
    properties: { counted: () => ++judged > 0 },
    counters: () => ({ judged }),
  };
}
