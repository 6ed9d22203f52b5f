import { DAY, type Duration, formatDuration, HOUR, MINUTE, SECOND } from '../../../src/core/time.js';
import { count } from '../../report/words/record.js';
import { FORECAST_DEFAULTS } from '../../story/forecast-plan.js';
import { MOST_EVENTS } from '../../story/player.js';
import type { Share, Shares } from './figures.js';
import type { Forecast } from './forecast.js';
import type { Sample } from './samples.js';
import type { Distribution, Interval, Mean } from './statistics.js';
import { sum } from './statistics.js';

// A forecast's figures as rows of text, for the terminal and the page alike. A table's first row is its heading.

export type Rows = readonly (readonly string[])[];

export const TIME_SPENT = {
  useful: 'useful',
  lost: 'lost work',
  overhead: 'saving and restarting',
  waiting: 'waiting',
} as const;

/** It shows 0% and 100% only for none and for all. */
export function percent(share: number): string {
  const fromEdge = Math.min(Math.abs(share), 1 - Math.abs(share));
  if (fromEdge === 0) return `${100 * share}%`;
  if (share > 0 && share < 1e-7) return '<0.00001%';
  return `${(100 * share).toFixed(Math.min(5, Math.max(1, -Math.floor(Math.log10(100 * fromEdge)))))}%`;
}

/** To two units at most. */
export function roughly(duration: Duration): string {
  const size = Math.abs(duration);
  const unit = size >= DAY ? HOUR : size >= 10 * MINUTE ? MINUTE : SECOND;
  const rounded = Math.round(size / unit) * unit;
  return `${duration < 0 && rounded > 0 ? '-' : ''}${formatDuration(rounded)}`;
}

function amount(value: number): string {
  return value.toLocaleString('en-US', value < 1 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: 1 });
}

function between({ low, high }: Interval): string {
  return `${percent(low)} to ${percent(high)}`;
}

function withMargin({ mean, high }: Mean, write: (value: number) => string): string {
  return high === null || high === mean ? write(mean) : `${write(mean)} ± ${write(high - mean)}`;
}

const signed = (text: string) => (text.startsWith('-') ? text : `+${text}`);

export function answerOf({ states: { succeeded }, timeToSuccess: time }: Forecast): string {
  const often = `It succeeds in ${percent(succeeded.share)} of runs (${between(succeeded)})`;
  if (!time) return `${often}.`;
  return `${often}: half of those within ${roughly(time.p50)}, and 99% within ${roughly(time.p99)}.`;
}

export function runWords({ state, cause, duration, submissions, workLost }: Sample): string {
  const spent = `${roughly(duration)} and ${count(submissions, 'submission')}`;
  return `In the forecast it counts as ${state} (${cause}), after ${spent}, with ${roughly(workLost)} of work lost.`;
}

export function shareRows({ states, causes, escalations, personNeeded }: Forecast): Rows {
  const cells = (each: Share) => [percent(each.share), between(each), `${each.seed ?? ''}`];
  const rowsOf = (title: string, shares: Shares) =>
    Object.entries(shares).map(([name, each], index) => [index === 0 ? title : '', name, ...cells(each)]);
  return [
    ['', '', 'share', '95% interval', 'seed'],
    ...rowsOf('state', states),
    ...rowsOf('cause', causes),
    ...rowsOf('person', { needed: personNeeded, ...escalations }),
  ];
}

export function distributionRows({ runs, duration, timeToSuccess, workLost, submissions, answers }: Forecast): Rows {
  const row = (title: string, of: Distribution | null, write: (value: number) => string) =>
    of ? [[title, withMargin(of, write), ...[of.p50, of.p90, of.p99, of.max].map(write)]] : [];
  const some = duration && duration.runs < runs ? `, of ${count(duration.runs, 'run')}` : '';
  return [
    ['', 'mean', 'p50', 'p90', 'p99', 'most'],
    ...row(`time to outcome${some}`, duration, roughly),
    ...row('time to success', timeToSuccess?.runs === duration?.runs ? null : timeToSuccess, roughly),
    ...row('work lost', workLost, roughly),
    ...row('submissions', submissions, amount),
    ...row("a person's answers", answers?.max ? answers : null, amount),
  ];
}

/** Labels, each with its sentences. */
export function remarksOf(forecast: Forecast): (readonly [string, readonly string[]])[] {
  const { useful, timeSpent, ends, assumed, notes } = forecast;
  const whole = sum(Object.values(timeSpent));
  const others = (['lost', 'overhead', 'waiting'] as const)
    .filter((part) => timeSpent[part] > 0)
    .map((part) => `${percent(timeSpent[part] / whole)} ${TIME_SPENT[part]}`);
  const endings = Object.entries(ends).map(([cause, mean]) => `${amount(mean)} ${cause}`);
  return [
    ['time', [[`${percent(useful.share)} useful (${between(useful)})`, ...others].join(', ')]],
    ['ends', endings.length > 0 ? [`${endings.join(', ')} in the mean run`] : []],
    ['assumed', assumed.length > 0 ? [assumed.join(', ')] : []],
    ['note', [...cutoffNotes(forecast), ...notes]],
  ];
}

function cutoffNotes({ causes, plan, states }: Forecast): string[] {
  const reasons = {
    'give-up': `had no outcome after ${formatDuration(plan.giveUpAfter ?? FORECAST_DEFAULTS.giveUpAfter)}`,
    'event-limit': `met the limit of ${count(MOST_EVENTS, 'event')}, so nothing is known of how they would end`,
    violation: 'could not go on after a violation',
  };
  const unfinished = Object.entries(reasons).flatMap(([cause, reason]) => {
    const share = causes[cause];
    return share ? [`${count(share.runs, 'run')} ${reason}`] : [];
  });
  return states.held ? [...unfinished, `${count(states.held.runs, 'run')} stayed held for good`] : unfinished;
}

export function comparisonRows(plans: readonly Forecast[]): Rows {
  return [
    ['plan', 'succeeds', 'time to success', 'p99', 'useful', 'submissions', 'person needed'],
    ...plans.map(({ name, states: { succeeded }, timeToSuccess: time, useful, submissions, personNeeded }) => [
      name,
      `${percent(succeeded.share)} (${between(succeeded)})`,
      ...(time ? [withMargin(time, roughly), roughly(time.p99)] : ['', '']),
      ...[percent(useful.share), amount(submissions?.mean ?? 0), percent(personNeeded.share)],
    ]),
  ];
}

export function differenceRows(plans: readonly Forecast[]): Rows {
  const rows = plans.flatMap(({ name, againstFirst }) => {
    if (!againstFirst) return [];
    const { succeeded, timeToSuccess: time } = againstFirst;
    const often = `${signed(percent(succeeded.share))} (${between(succeeded)})`;
    return [[name, often, time ? signed(withMargin(time, roughly)) : '']];
  });
  return [['against the first', 'succeeds', 'time to success'], ...rows];
}

/** A plan that fails early is quick too, so only those that succeed about as often as any are in the race. */
export function bestOf(plans: readonly Forecast[]): string {
  const surest = Math.max(...plans.map(({ states }) => states.succeeded.low));
  const sure = plans.filter(({ states, timeToSuccess }) => timeToSuccess && states.succeeded.high >= surest);
  const [best] = sure.sort((one, other) => (one.timeToSuccess?.mean ?? 0) - (other.timeToSuccess?.mean ?? 0));
  if (!best) return 'No plan succeeded in any run.';
  if (sure.length === 1) return `Succeeds most often: ${best.name}`;
  return `Soonest on average${sure.length < plans.length ? ', of those that succeed most often' : ''}: ${best.name}`;
}
