// Builds Stryker's sandbox, and chooses the runs and the stories.
import { mkdirSync, writeFileSync } from 'node:fs';
import { buildSandbox } from './sandbox.js';
import { chooseSeeds } from './seeds.js';

/** How many events a mutant is given before it counts as having survived `fuzz`. */
const EVENTS_EACH = Number(process.env.MUTATION_EVENTS ?? 300_000);

buildSandbox();
const { findScenarioFiles, readScenarioFile } = await import('../../dist/sim/story/format/read.js');
const { BREACHES } = await import('../../dist/sim/world/settings.js');
const { campaignOf } = await import('./killers.js');

const campaigns = [campaignOf(30_720), ...BREACHES.map((breaking) => campaignOf(1024, { breaking }))];
mkdirSync('dist/seeds');
for (const [id, seeds] of Object.entries(chooseSeeds(campaigns, EVENTS_EACH)))
  writeFileSync(`dist/seeds/${id}.json`, JSON.stringify(seeds));

// A story that must break an invariant, or that has a mutant of its own, makes no claim about the real core.
const stories = findScenarioFiles(['scenarios'])
  .map((file) => ({ file, scenario: readScenarioFile(file).scenario }))
  .filter(({ scenario }) => scenario.violates === undefined && scenario.mutant === undefined && !scenario.world?.stack);
writeFileSync('dist/stories.json', JSON.stringify(stories));
