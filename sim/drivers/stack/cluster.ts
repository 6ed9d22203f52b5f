import { speller, unknownWord } from '../../../src/core/words.js';
import { truthOf } from '../../../src/text/truth.js';
import { SetupError } from '../../judge/own-hooks.js';
import type { Site } from '../../world/settings.js';
import type { Deployment } from './deployment.js';
import type { Cluster, Stack } from './stack.js';

/** What a stack sees of its run. */
export function clusterOf(deployment: Deployment, listeners: Parameters<Cluster['onChange']>[0][]): Cluster {
  const states = new Map<unknown, unknown>();
  const cluster: Cluster = {
    get now() {
      return deployment.now;
    },
    get settings() {
      return deployment.settings;
    },
    get jobs() {
      return deployment.jobs;
    },
    site: deployment.site,
    schedulerOf: (job) => deployment.worldOf(job).scheduler,
    once<State>(make: (cluster: Cluster) => State) {
      if (!states.has(make)) states.set(make, make(cluster));
      return states.get(make) as State;
    },
    onChange: (listener) => void listeners.push(listener),
    disturb: (job, step) => deployment.steps.applyUntold(step, deployment.worldOf(job)),
    trouble: (duration) => deployment.trouble(duration),
    hideNodes: () => deployment.hideNodes(),
    complain: (message) => deployment.complain(message),
  };
  return cluster;
}

/** Fills in the stack's defaults. Throws `SetupError` for a word that it does not have. */
export function siteOf({ sites = {} }: Stack, written: Site = {}): Site {
  const spell = speller(Object.keys(sites));
  const given = Object.fromEntries(Object.entries(written).map(([key, value]) => [spell(key) ?? key, value]));
  if (Object.keys(given).length < Object.keys(written).length)
    throw new SetupError('world.site: one key is given twice, in two spellings');
  for (const [key, value] of Object.entries(given)) {
    const values = Object.hasOwn(sites, key) ? sites[key] : undefined;
    if (!values) throw new SetupError(`world.site: ${unknownWord('key', key, Object.keys(sites))}`);
    if (value !== undefined && meant(values, value) === undefined)
      throw new SetupError(`world.site.${key}: ${unknownWord('value', `${value}`, values.map(String))}`);
  }
  return Object.fromEntries(
    Object.entries(sites).map(([key, values]) => [key, meant(values, given[key]) ?? values[0] ?? false]),
  );
}

/** A file's values are all text. */
function meant(values: readonly Site[string][], given: Site[string] | undefined): Site[string] | undefined {
  if (typeof given !== 'string') return values.find((value) => value === given);
  const word = speller(values.filter((value) => typeof value === 'string'))(given);
  return word ?? values.find((value) => value === truthOf(given));
}
