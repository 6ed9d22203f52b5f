import { isPlainFunction, isPlainObject } from '../../src/core/mapping.js';
import { Hasher } from './hasher.js';
import { DRIFT, type Model } from './model.js';
import { ModelError } from './model-error.js';
import { initialState } from './replay.js';

// Each of these mistakes would end in a complete search that had checked little or nothing.

const REQUIRED = ['successors', 'fingerprint'] as const;
const OPTIONAL = ['successor', 'drift', 'forks', 'copy', 'describe', 'counters'] as const;
const MEMBERS: readonly string[] = [
  ...([
    'initial',
    ...REQUIRED,
    'properties',
    'atRest',
    'measures',
    'driftLimit',
    ...OPTIONAL,
  ] satisfies (keyof Model<unknown>)[]),
];

export function checkShape<State>(model: Model<State>): void {
  if (!model?.initial?.length) throw new ModelError('A model needs a list of at least one initial state.');
  // An instance of a class has fields of its own, so there only another spelling of a member is a mistake.
  const spellsMember = (key: string) => MEMBERS.some((name) => name.toLowerCase() === key.toLowerCase());
  const isMistake = (key: string) => !MEMBERS.includes(key) && (isPlainObject(model) || spellsMember(key));
  const unknown = Object.keys(model).find(isMistake);
  if (unknown !== undefined)
    throw new ModelError(`A model has an unknown key "${unknown}"; valid here: ${MEMBERS.join(', ')}.`);
  for (const name of [...REQUIRED, ...OPTIONAL.filter((each) => model[each])]) {
    if (typeof model[name] !== 'function') throw new ModelError(`A model needs a function named ${name}.`);
    if (!isPlainFunction(model[name])) throw new ModelError(`A model's ${name} must be neither async nor a generator.`);
  }
  for (const name of ['properties', 'atRest', 'measures'] as const) {
    const table = model[name] ?? (name === 'properties' ? undefined : {});
    if (!isPlainObject(table) || !Object.values(table).every(isPlainFunction))
      throw new ModelError(`A model's ${name} must be a plain object of named functions, none of them async.`);
  }
  if (model.forks && !model.drift) throw new ModelError('A model with forks needs a drift, which they depart from.');
  // That drift comes to rest is a property too.
  if (!model.drift && Object.keys({ ...model.properties, ...model.atRest }).length === 0)
    throw new ModelError('A model needs a property. To count states alone, give properties: { any: () => true }.');
}

export function checkMove(move: number): void {
  if ((move & DRIFT) !== move || move === DRIFT)
    throw new ModelError(`A move must be an integer from 0 to ${DRIFT - 1}, not ${move}.`);
}

/** For what a function returned when it visited nothing. A `map` over moves that are all closed is no mistake. */
export function checkUnvisited<State>(model: Model<State>, name: 'successors' | 'forks', returned: unknown): void {
  const holdsStates = Array.isArray(returned) ? returned.some(Boolean) : typeof returned === 'object' && returned;
  if (holdsStates || model[name]?.length === 1)
    throw new ModelError(`A model's ${name} must call visit(move, next) for each successor, not return them.`);
}

/** For what `fingerprint` returned. A `map` that feeds the hasher is no mistake. */
export function checkNotAKey(returned: unknown): void {
  if (returned instanceof Promise || ['string', 'number', 'bigint'].includes(typeof returned))
    throw new ModelError("A model's fingerprint must feed the hasher, not return a value.");
}

/** For a search that found one state, as it does when nothing tells states apart. */
export function checkFeeds<State>(model: Model<State>): void {
  let hasFed = false;
  const word = () => {
    hasFed = true;
  };
  model.fingerprint(initialState(model, 0), Object.assign(new Hasher(), { word }));
  if (!hasFed) throw new ModelError("A model's fingerprint fed the hasher nothing, so all states were taken for one.");
}
