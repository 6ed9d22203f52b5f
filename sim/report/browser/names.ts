import type { Lane } from '../page/data.js';

/** Generous for the type in which the two lines of a lane's head are set. */
const LETTER_WIDTH = { kind: 6.6, name: 8.1 };
const MOST_LETTERS = 10;

/** As in `supervisor` and `2`. Of a long ref, only the part between `before` and `after` is shown. */
export interface LaneName {
  readonly kind: string;
  readonly before: string;
  readonly name: string;
  readonly after: string;
}

/** A long ref is cut down to the end of the first word in which it differs from all the others. */
export function namesOf(lanes: readonly Lane[]): Map<Lane, LaneName> {
  const sorted = lanes.toSorted();
  const entries = sorted.map((lane, place): [Lane, LaneName] => {
    const [kind = ''] = lane.split(' ');
    const start = kind.length + 1;
    const differs = Math.max(start, ...[-1, 1].map((side) => sharedLength(lane, sorted[place + side])));
    const end = lane.length - start <= MOST_LETTERS ? lane.length : differs + lane.slice(differs).search(/(?<=\w)\b|$/);
    const from = Math.max(start, Math.min(differs, end - MOST_LETTERS));
    const to = Math.min(end, from + MOST_LETTERS);
    return [lane, { kind, before: lane.slice(start, from), name: lane.slice(from, to), after: lane.slice(to) }];
  });
  return new Map(entries);
}

function sharedLength(one: string, other = ''): number {
  let length = 0;
  while (length < one.length && one[length] === other[length]) length++;
  return length;
}

export function widthsOfName({ kind, before, name, after }: LaneName): [kind: number, name: number] {
  const ellipses = [before, after].filter(Boolean).length;
  return [kind.length * LETTER_WIDTH.kind, (name.length + ellipses) * LETTER_WIDTH.name];
}
