import { printable } from '../../src/text/printable.js';
import { waiverWords } from '../drivers/setup/setup.js';
import { type Colors, columns, paragraphs } from '../report/layout.js';
import { count } from '../report/words/record.js';
import type { Comparison, Forecast } from '../search/forecast/forecast.js';
import * as words from '../search/forecast/words.js';
import { labelled } from './output.js';

/** Gives the command that shows one run of a plan. */
export type ReplayOf = (forecast: Forecast, seed: number) => string;

/** Each plan's figures, then how the plans compare, and last the verdict on the invariants. */
export function forecastBlocks(result: Comparison, replayOf: ReplayOf, colors: Colors): string[] {
  const { plans } = result;
  const table = (rows: words.Rows) => columns(rows).map((line, index) => (index === 0 ? colors.dim(line) : line));
  const ofEach = plans.map((forecast) =>
    paragraphs(
      [colors.bold(printable(forecast.name)), `  ${words.answerOf(forecast)}`],
      table(words.shareRows(forecast)),
      table(words.distributionRows(forecast)),
      columns([
        ...words.remarksOf(forecast).flatMap(([label, sentences]) => labelled(label, sentences)),
        ['replay', replayOf(forecast, rarestSeed(forecast))],
      ]),
    ),
  );
  const compared = paragraphs(
    [colors.bold(printable(words.bestOf(plans)))],
    table(words.comparisonRows(plans)),
    table(words.differenceRows(plans)),
  );
  return [
    ...ofEach,
    plans.length > 1 ? compared : '',
    [verdictOf(result, colors), ...waiverWords(result)].join('\n  '),
  ];
}

function rarestSeed({ states, seed }: Forecast): number {
  return Object.values(states).findLast((share) => share.seed !== null)?.seed ?? seed;
}

function verdictOf({ ok, plans, runs, seed, stopped }: Comparison, { red, green, yellow }: Colors): string {
  const seeds = runs === 1 ? `seed ${seed}` : `seeds ${seed} to ${seed + runs - 1}`;
  const opening = `${stopped === 'interrupted' ? 'Interrupted after ' : ''}${count(runs, 'run')}`;
  const played = `${opening}${plans.length > 1 ? ' of each plan' : ''}, ${seeds}`;
  const broken = plans.flatMap(({ name, violations }) =>
    Object.entries(violations).map(
      ([invariant, each]) => `${invariant} in ${count(each, 'run')}${plans.length > 1 ? ` of ${name}` : ''}`,
    ),
  );
  if (broken.length > 0) return `${red('✗')} ${played}: broke ${printable(broken.join(', '))}.`;
  if (ok) return `${green('✓')} ${played}: no violation.`;
  return `${yellow('?')} ${played}: no violation, but the forecast is incomplete.`;
}
