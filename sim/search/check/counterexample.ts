import { DAY, type Duration } from '../../../src/core/time.js';
import { DRIFT, type Failure, type Path } from '../../engine/model.js';
import { claimsIn } from '../../story/claims.js';
import { retellFromHere } from '../../story/retell.js';
import type { Scenario, ScenarioStep } from '../../story/scenario.js';
import { LONGEST_EVENT, takeEventWithin, withGuard } from '../campaign/hangs.js';
import type { DispatchModel } from './model.js';
import { noteLengths, type State } from './state.js';

/** A run as a story, with the claims of `from`, in which every delay has its length. `kind` is that of its failure. */
export function storyOf(
  model: DispatchModel,
  { kind, initial, moves }: Path & { readonly kind?: Failure['kind'] },
  from: Scenario | undefined,
): Scenario {
  let retell = (): ScenarioStep[] => [];
  const lengths: Duration[] = [];
  const begun = model.begin(initial, (...here) => {
    retell = retellFromHere(...here);
  });
  let state: State = { ...begun, lengths };
  const lastChoice = moves.findLastIndex((move) => move !== DRIFT);
  for (const [index, move] of moves.entries()) {
    // What follows the last choice takes no step to tell, and may never end.
    if (index > lastChoice && state.open.length === 0) break;
    state = move === DRIFT ? (model.drift(state) ?? state) : model.apply(state, move);
  }
  const steps = retell();
  if (kind === 'stuck') state = whereItHangs(model, state);
  noteLengths(state);
  // A run that goes round and round during a delay needs time to be seen to.
  if (kind === 'cycle' || kind === 'restless')
    for (const { disturbance, since, latest, cap } of state.open)
      lengths[disturbance] = Math.min(DAY, latest - since, cap - since);
  return {
    ...model.configurations[initial],
    steps: [...(from?.steps ?? []), ...withLengths(steps, state)],
    ...claimsIn(from),
  };
}

/** The search knows only the state from which it set out, and not which end of a delay led to the hang. */
function whereItHangs(model: DispatchModel, first: State): State {
  return withGuard(
    first.world.harness,
    (world) => takeEventWithin(LONGEST_EVENT, world),
    () => {
      let state = first;
      while (state.open.length > 0 && !state.world.halted) {
        let hung: State | undefined;
        model.forks(state, (_, fork) => {
          if (fork.world.halted) hung ??= fork;
        });
        const next = hung ?? model.drift(state);
        if (!next) break;
        state = next;
      }
      return state;
    },
  );
}

/** Counts from the end, since the steps may begin with the restart of supervisors that a story left down. */
function withLengths(steps: readonly ScenarioStep[], { disturbances, lengths }: State): ScenarioStep[] {
  let number = disturbances;
  const withLength = (step: ScenarioStep): ScenarioStep => {
    const length = step.kind === 'wait' || step.kind === 'until' ? undefined : lengths?.[--number];
    if (length === undefined) return step;
    return step.kind === 'fault' ? { ...step, by: length } : ({ ...step, for: length } as ScenarioStep);
  };
  return steps.toReversed().map(withLength).reverse();
}
