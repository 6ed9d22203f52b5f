import type { Truth } from './truth.js';

type Look = (world: Truth, first?: unknown, second?: unknown) => unknown;

export interface Watcher {
  readonly name: string;
  /** Its place among the probes, or -1 for an invariant. */
  readonly probe: number;
  readonly look: Look;
}

/** A world that takes the findings of invariants. */
export interface Watched extends Truth {
  violate(invariant: string, message: string): void;
}

/** Asks every hook of one moment. */
export type Watch = (world: Watched, first?: unknown, second?: unknown) => void;

const conditions = new WeakMap<object, object>();

/** Marks a hook as worth asking only if the condition holds. Neighbours that share one have it tested once. */
export function onlyIf<Hook extends (...given: never[]) => unknown>(
  condition: (...given: Parameters<Hook>) => boolean,
  hook: Hook,
): Hook {
  conditions.set(hook, condition);
  return hook;
}

/**
 * A loop over the hooks would make every call from one place, where the engine can inline none, and would cost a tenth of a
 * run. So the calls are written out. Only numbers and `moment` go into the text; hooks and their names are passed as values.
 */
export function watchOf(moment: string, watchers: readonly Watcher[], probeCounts: Float64Array): Watch | undefined {
  if (watchers.length === 0) return undefined;
  const gates = watchers.map(({ look }) => conditions.get(look));
  const lines = watchers.map(({ probe }, index) => {
    const call = `look${index}(world, first, second)`;
    const ask =
      probe < 0
        ? `if ((finding = ${call})) world.violate(watchers[${index}].name, String(finding));`
        : `if (${call}) probeCounts[${probe}]++;`;
    if (!gates[index]) return ask;
    const opens = gates[index] === gates[index - 1] ? '' : `if (gate${index}(world, first, second)) {`;
    return `${opens}${ask}${gates[index] === gates[index + 1] ? '' : '}'}`;
  });
  const constants = watchers.map(
    (_, index) => `const look${index} = watchers[${index}].look, gate${index} = gates[${index}];`,
  );
  // The engine shares what it learns between functions of one text, so the moment keeps them apart.
  const text = `${constants.join('\n')}\nreturn (world, first, second) => { // ${moment}\nlet finding;\n${lines.join('\n')}\n};`;
  return new Function('watchers', 'gates', 'probeCounts', text)(watchers, gates, probeCounts);
}
