import type { Violation } from '../judge/hooks.js';
import { printStep } from '../story/format/print.js';
import type { Place } from '../story/format/read.js';
import type { Expectation } from '../story/scenario.js';
import type { Failure } from '../story/simulate.js';
import type { Provenance } from './origin.js';

export type Source = readonly [where: string, text: string];

/** Each line of the file that the failure is about, or else the step as it would be written. */
export function sourcesOf({ kind, step, mismatches = [] }: Failure, { file, lines, scenario }: Provenance): Source[] {
  const passage =
    step === undefined ? (kind === 'expect' || kind === 'unchecked' ? lines?.expect : undefined) : lines?.steps[step];
  const keys = mismatches.map(({ key }) => passage?.keys[key.split('.')[0] as keyof Expectation] ?? passage);
  const places: (Place | undefined)[] = kind === 'violates' ? [lines?.violates] : keys.length > 0 ? keys : [passage];
  const byLine = new Map<number, string>();
  for (const place of new Set(places)) {
    if (place) byLine.set(place.line, [byLine.get(place.line), place.text].filter(Boolean).join(', '));
  }
  if (byLine.size > 0) return [...byLine].map(([line, text]) => [`${file ?? 'line'}:${line}`, text]);
  const written = step === undefined ? undefined : scenario?.steps[step];
  return [step === undefined ? ['after the last step', ''] : [`step ${step + 1}`, written ? printStep(written) : '']];
}

/** The line of a broken claim. An invariant has none. */
export function sourcesOfClaim({ invariant }: Violation, { file, lines }: Provenance): Source[] {
  const place = lines && Object.hasOwn(lines.claims, invariant) ? lines.claims[invariant] : undefined;
  return place ? [[`${file ?? 'line'}:${place.line}`, place.text]] : [];
}
