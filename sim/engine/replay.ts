import { DRIFT, type Model, type Path, type Visit } from './model.js';
import { ModelError } from './model-error.js';

/** A state that is safe to drift while the original is kept. */
export function copyToDrift<State>(model: Model<State>, state: State): State {
  return model.copy ? model.copy(state) : state;
}

export function initialState<State>(model: Model<State>, index: number): State {
  const state = model.initial[index];
  if (state === undefined) throw new ModelError(`The model has no initial state ${index}.`);
  return copyToDrift(model, state);
}

/** Makes a move again. A drift may change `state`. */
export function remake<State>(model: Model<State>, state: State, move: number): State {
  let next: State | undefined;
  if (move === DRIFT) next = model.drift?.(state);
  else if (model.successor) next = model.successor(state, move);
  else next = findSuccessor(model, state, move);
  if (next !== undefined) return next;
  const what = move === DRIFT ? 'A drift' : `Move ${move}`;
  throw new ModelError(`${what} cannot be made again: the model is not deterministic, or has changed.`);
}

function findSuccessor<State>(model: Model<State>, state: State, wanted: number): State | undefined {
  let found: State | undefined;
  const visit: Visit<State> = (move, next) => {
    if (move !== wanted) return;
    if (found !== undefined) throw new ModelError(`Two successors of one state are both move ${move}.`);
    found = next;
  };
  model.successors(state, visit);
  model.forks?.(state, visit);
  return found;
}

export interface TraceStep<State> {
  /** The move that led here; undefined for the initial state. */
  readonly move: number | undefined;
  readonly description: string;
  readonly state: State;
}

/** The states along a path, such as a failure: the initial state, then one for each move. */
export function replay<State>(model: Model<State>, path: Path): TraceStep<State>[] {
  let state = initialState(model, path.initial);
  const steps: TraceStep<State>[] = [{ move: undefined, description: 'start', state }];
  for (const move of path.moves) {
    const description = model.describe?.(state, move) ?? (move === DRIFT ? 'drift' : `move ${move}`);
    state = remake(model, copyToDrift(model, state), move);
    steps.push({ move, description, state });
  }
  return steps;
}
