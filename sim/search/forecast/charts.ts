import { DAY, HOUR, MINUTE, SECOND } from '../../../src/core/time.js';
import { percentileOf } from './statistics.js';

// Charts as SVG. They hold numbers and the project's own words, and nothing that a user wrote.

/** One plan's values, from some or all of its runs. */
export interface Series {
  readonly values: readonly number[];
  readonly runs: number;
}

interface Axis {
  readonly from: number;
  readonly to: number;
  readonly step: number;
  label(value: number): string;
}

type Point = readonly [x: number, y: number];

const MARGIN = { left: 48, right: 22, top: 10, bottom: 26 };
const BINS = 36;
const CURVE_POINTS = 400;
/** A few runs far out would squeeze all the others into a corner. */
const SHOWN_PERCENT = 99.9;
const UNITS = [
  [DAY, 'd'],
  [HOUR, 'h'],
  [MINUTE, 'm'],
  [SECOND, 's'],
] as const;

/** For each plan, the share of its runs whose value is at most so long. */
export function cumulativeChart(series: readonly Series[], title: string): string {
  const sorted = series.map(({ values }) => Float64Array.from(values).sort());
  const x = axisOver(sorted, true, 9);
  const lines = series.map(({ runs }, plan): Point[] => {
    const values = sorted[plan] as Float64Array;
    const points: Point[] = [[x.from, 0]];
    for (let index = 0, below = 0; index <= CURVE_POINTS; index++) {
      const at = x.from + ((x.to - x.from) * index) / CURVE_POINTS;
      while (below < values.length && (values[below] as number) <= at) below++;
      points.push([at, below / runs]);
    }
    return points;
  });
  return frame(title, [1040, 300], x, shareAxis(1), lines, 'curve');
}

/** For each plan, the share of its runs in each of some equal ranges. */
export function histogram(series: readonly Series[], title: string, isTime: boolean): string {
  const x = axisOver(
    series.map(({ values }) => Float64Array.from(values).sort()),
    isTime,
    4,
  );
  const width = isTime ? (x.to - x.from) / BINS : Math.ceil((x.to - x.from) / BINS);
  // A count stands in the middle of its bar.
  const start = isTime ? x.from : x.from - 0.5;
  const bins = Math.ceil((x.to - start) / width - 1e-9);
  const lines = series.map(({ values, runs }): Point[] => {
    const counts = new Array<number>(bins).fill(0);
    for (const value of values.filter((each) => each <= x.to)) {
      const bin = Math.min(bins - 1, Math.floor((value - start) / width));
      counts[bin] = (counts[bin] as number) + 1;
    }
    const edge = (bin: number) => Math.min(x.to, Math.max(x.from, start + bin * width));
    const tops = counts.flatMap((each, bin): Point[] => [
      [edge(bin), each / runs],
      [edge(bin + 1), each / runs],
    ]);
    return [[x.from, 0], ...tops, [x.to, 0]];
  });
  const tallest = Math.max(0.01, ...lines.flatMap((points) => points.map(([, share]) => share)));
  return frame(title, [340, 200], x, shareAxis(tallest), lines, 'bars');
}

function axisOver(sorted: readonly Float64Array[], isTime: boolean, ticks: number): Axis {
  const filled = sorted.filter(({ length }) => length > 0);
  const least = Math.min(...filled.map((values) => percentileOf(values, 0)));
  const most = Math.max(...filled.map((values) => percentileOf(values, SHOWN_PERCENT)));
  const [unit, name] = isTime ? (UNITS.find(([size]) => most >= 2 * size) ?? UNITS[3]) : [1, ''];
  const span = Math.max(most - least, most / 50, isTime ? SECOND : ticks);
  const step = roundStep(span / unit / ticks) * unit;
  const margin = isTime && most > least ? 0 : step / 2;
  const from = Math.max(0, Math.floor((least - margin) / step) * step);
  const to = Math.max(from + step, Math.ceil((most + margin) / step) * step);
  return { from, to, step, label: (value) => `${Number((value / unit).toPrecision(6))}${name}` };
}

function shareAxis(most: number): Axis {
  const step = roundStep(most / 5);
  const label = (share: number) => `${Number((100 * share).toPrecision(4))}%`;
  return { from: 0, to: Math.ceil(most / step - 1e-9) * step, step, label };
}

/** The next of 1, 2, 5, 10, … */
function roundStep(least: number): number {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => factor * power >= least * (1 - 1e-9)) ?? 10);
}

function frame(title: string, [width, height]: Point, x: Axis, y: Axis, lines: Point[][], look: string): string {
  const [left, right, top, bottom] = [MARGIN.left, width - MARGIN.right, MARGIN.top, height - MARGIN.bottom];
  const place = ({ from, to }: Axis, value: number, start: number, end: number) =>
    (start + ((value - from) / (to - from)) * (end - start)).toFixed(1);
  const ticksOf = ({ from, to, step }: Axis) =>
    Array.from({ length: Math.round((to - from) / step) + 1 }, (_, index) => from + index * step);
  const across = ticksOf(x).map((value) => {
    const at = place(x, value, left, right);
    return `<path class="grid" d="M${at} ${top}V${bottom}"/><text x="${at}" y="${bottom + 18}">${x.label(value)}</text>`;
  });
  const up = ticksOf(y).map((value) => {
    const at = place(y, value, bottom, top);
    return `<path class="grid" d="M${left} ${at}H${right}"/><text class="y" x="${left - 6}" y="${at}">${y.label(value)}</text>`;
  });
  const drawn = lines.map((points, plan) => {
    const corners = points.map(([one, other]) => `${place(x, one, left, right)},${place(y, other, bottom, top)}`);
    return `<polyline class="${look}" style="${colorOf(plan)}" points="${corners.join(' ')}"/>`;
  });
  return `<figure><figcaption>${title}</figcaption>
<svg viewBox="0 0 ${width} ${height}" role="img" aria-label="${title}">${[...across, ...up, ...drawn].join('\n')}</svg></figure>`;
}

/** Okabe and Ito's colours, which the colour-blind can tell apart. Beyond them, hues by the golden angle. */
const COLORS = ['#0072b2', '#e69f00', '#009e73', '#cc79a7', '#d55e00', '#56b4e9'];

export function colorOf(plan: number): string {
  return `--look: ${COLORS[plan] ?? `hsl(${(plan * 137.5) % 360} 45% 50%)`}`;
}
