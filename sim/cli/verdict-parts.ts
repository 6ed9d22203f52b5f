import type { Waivers } from '../drivers/machines/harness.js';
import { waiverWords } from '../drivers/setup/setup.js';
import { columns } from '../report/layout.js';
import { unreachedProbes, type WorstCase } from '../search/campaign/tally.js';
import { type Timing, worstWords } from '../story/claims.js';
import type { TestCase } from './junit.js';
import { figure, labelled } from './output.js';

// What the verdicts of several commands have in common.

/** With more than this, a list of the probes that were never reached says only that the search was short. */
const MOST_UNREACHED = 8;

/** For the end of a verdict's first line: what a pass does not vouch for. */
export function provisos({ waived, replaced }: Waivers, timings: readonly Timing[] = []): string {
  const idle = timings.filter(({ longest }) => longest === null).map(({ claim }) => claim);
  return [
    waived.length > 0 && ` The setup waives ${waived.join(', ')}.`,
    replaced.length > 0 && ` The setup replaces ${replaced.join(', ')}.`,
    idle.length > 0 && ` The "of" of ${idle.join(' and of ')} never came about.`,
  ]
    .filter(Boolean)
    .join('');
}

/** JUnit has no notes, so what was not checked is a skipped test. */
export function skippedCases(waivers: Waivers, timings: readonly Timing[] = []): TestCase[] {
  return [...waiverWords(waivers), ...timings.filter(({ longest }) => longest === null).map(worstWords)].map(
    (message) => ({ name: message, problem: { kind: 'skipped', message, report: message } }),
  );
}

export function worstRows(worstCases: readonly WorstCase[], isComplete: boolean): string[][] {
  return labelled(
    'worst case',
    worstCases.map((each) => worstWords(each) + (isComplete ? '' : ', so far')),
  );
}

/** `lists` says whether those that were never reached are listed however many they are, if at all. */
export function probeRows(probes: Readonly<Record<string, number>>, lists: 'all' | 'a few' | 'none'): string[][] {
  const [all, unreached] = [Object.keys(probes).length, unreachedProbes({ probes })];
  if (all === 0) return [];
  const isTooMany = lists === 'a few' && unreached.length > MOST_UNREACHED;
  return [
    ['probes', `${all - unreached.length} of ${all} reached${isTooMany ? '; --probes lists them' : ''}`],
    ...(lists === 'none' || isTooMany ? [] : labelled('never reached', [unreached.join(', ')])),
  ];
}

export function probeTable(
  probes: Readonly<Record<string, number>>,
  seeds: Readonly<Record<string, number>> = {},
): string {
  const rows = Object.entries(probes)
    .filter(([, times]) => times > 0)
    .map(([name, times]) => [name, figure(times), ...(name in seeds ? [`seed ${seeds[name]}`] : [])]);
  return ['Probes that were reached, and how often', ...columns(rows)].join('\n');
}
