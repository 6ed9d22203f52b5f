type Section = (args: readonly string[]) => void | Promise<void>;

/** Loaded on demand, so that a section which is timed as a whole process pays only for itself. */
const sections: Readonly<Record<string, () => Promise<Section>>> = {
  twophase: async () => (await import('./twophase.js')).twophase,
  peers: async () => (await import('./peers.js')).peers,
  store: async () => (await import('./store.js')).store,
  fuzz: async () => (await import('./fuzz.js')).fuzz,
  stack: async () => (await import('./stack.js')).stack,
  forecast: async () => (await import('./forecast.js')).forecast,
  workers: async () => (await import('./scaling.js')).workers,
  memory: async () => (await import('./scaling.js')).memory,
  wide: async () => (await import('./wide.js')).wide,
};

const [wanted, ...args] = process.argv.slice(2);
const chosen = Object.entries(sections).filter(([name]) => wanted === undefined || name === wanted);
if (chosen.length === 0) {
  console.error(`There is no benchmark "${wanted}". Choose from: ${Object.keys(sections).join(', ')}.`);
  process.exitCode = 2;
}
for (const [name, load] of chosen) {
  if (wanted === undefined) console.log(`\n# ${name}`);
  try {
    await (await load())(args);
  } catch (error) {
    console.error(`${name}: ${error instanceof Error ? error.message : error}`);
    process.exitCode = 1;
  }
}
