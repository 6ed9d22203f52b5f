// Builds Stryker's sandbox, and chooses each mutant's runs.
import { mkdirSync, writeFileSync } from 'node:fs';
import { buildSandbox } from '../sandbox.js';
import { chooseSeeds } from '../seeds.js';

const RUNS = Number(process.env.MUTATION_RUNS ?? 3000);
const EVENTS_EACH = Number(process.env.MUTATION_EVENTS ?? 30_000);

buildSandbox();
const { campaignOf, playing } = await import('./killer.js');
mkdirSync('dist/seeds');
for (const [id, seeds] of Object.entries(await playing(true, () => chooseSeeds([campaignOf(RUNS)], EVENTS_EACH))))
  writeFileSync(`dist/seeds/${id}.json`, JSON.stringify(seeds));
