/** Every interval is a 95% one. */
const Z = 1.959964;

export interface Interval {
  readonly low: number;
  readonly high: number;
}

export interface Proportion extends Interval {
  readonly share: number;
}

/** The interval is the mean's. One value gives none. */
export interface Mean {
  readonly runs: number;
  readonly mean: number;
  readonly low: number | null;
  readonly high: number | null;
}

export interface Distribution extends Mean {
  readonly min: number;
  readonly p50: number;
  readonly p90: number;
  readonly p99: number;
  readonly max: number;
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** Wilson's interval, which is sound for rare things too, and for those never seen. */
export function proportionOf(count: number, runs: number): Proportion {
  const centre = (count + Z ** 2 / 2) / (runs + Z ** 2);
  const reach = (Z / (runs + Z ** 2)) * Math.sqrt((count * (runs - count)) / runs + Z ** 2 / 4);
  return { share: count / runs, low: count === 0 ? 0 : centre - reach, high: count === runs ? 1 : centre + reach };
}

/** By how much a share rises between two plans on the same seeds, with the interval of Agresti and Min. */
export function changeOfShare(gained: number, lost: number, runs: number): Proportion {
  const padded = runs + 2;
  const centre = (gained - lost) / padded;
  const reach = (Z / padded) * Math.sqrt(gained + lost + 1 - (gained - lost) ** 2 / padded);
  return { share: (gained - lost) / runs, low: Math.max(-1, centre - reach), high: Math.min(1, centre + reach) };
}

export function meanOf(values: readonly number[]): Mean | null {
  const runs = values.length;
  if (runs === 0) return null;
  const mean = sum(values) / runs;
  if (runs === 1) return { runs, mean, low: null, high: null };
  const variance = sum(values.map((value) => (value - mean) ** 2)) / (runs - 1);
  const reach = studentsT(runs - 1) * Math.sqrt(variance / runs);
  return { runs, mean, low: mean - reach, high: mean + reach };
}

/** The share that the parts are of the wholes, over all runs. Its interval is by the delta method. */
export function ratioOf(parts: readonly number[], wholes: readonly number[]): Proportion {
  const whole = sum(wholes) / wholes.length;
  if (whole === 0) return { share: 0, low: 0, high: 1 };
  const share = sum(parts) / sum(wholes);
  const reach = meanOf(parts.map((part, run) => (part - share * (wholes[run] as number)) / whole))?.high ?? 1;
  return { share, low: Math.max(0, share - Math.abs(reach)), high: Math.min(1, share + Math.abs(reach)) };
}

export function distributionOf(values: readonly number[]): Distribution | null {
  const mean = meanOf(values);
  if (!mean) return null;
  const sorted = Float64Array.from(values).sort();
  const at = (percent: number) => percentileOf(sorted, percent);
  return { ...mean, min: at(0), p50: at(50), p90: at(90), p99: at(99), max: at(100) };
}

/** The least value that so many percent do not exceed. */
export function percentileOf(sorted: ArrayLike<number>, percent: number): number {
  return sorted[Math.max(0, Math.ceil((sorted.length * percent) / 100) - 1)] as number;
}

/** Its series in 1/n is within 1% from two degrees of freedom on. */
function studentsT(freedom: number): number {
  if (freedom === 1) return 12.706;
  return [1.5895, 2.5558, 2.8225, 2.3723, Z].reduce((total, term) => total / freedom + term, 0);
}
