import { SetupError } from '../judge/own-hooks.js';
import { type Disturbance, isOfTheMachines } from '../world/disturbance-types.js';
import { ofTheMachinesIn, type StackName } from '../world/settings.js';
import type { Configuration, WorldOptions } from './machines/create.js';
import { createWorld } from './machines/create.js';
import type { Harness } from './machines/harness.js';
import type { MachineWorld } from './machines/machine-world.js';
import type { Stack } from './stack/stack.js';

/** Loaded only for a run that asks for a stack, and there only while such runs can be played. */
let stacks: { deploy: typeof import('./stack/index.js').deploy; slurm: Stack } | undefined;

/** A world at time zero: on the machines, or on the stack that its settings name. */
export function worldFor(harness: Harness, configuration: Configuration, options: WorldOptions = {}): MachineWorld {
  const name = configuration.world?.stack;
  if (name === undefined) return createWorld(harness, configuration, options);
  const lacked = lackedByStacks(configuration);
  if (lacked) throw new SetupError(`${lacked} is not for a stack, whose own adapter and store decide that`);
  const stack = stackNamed(name, harness);
  return (stacks as NonNullable<typeof stacks>).deploy(harness, stack, configuration, options);
}

function lackedByStacks({
  world,
  steps = [],
}: Configuration & { steps?: readonly { kind: string }[] }): string | undefined {
  const [setting] = ofTheMachinesIn(world);
  if (setting) return `world.${setting}`;
  const step = steps.find((each) => isOfTheMachines(each as Disturbance));
  return step && `this form of ${step.kind}`;
}

export function stackNamed(name: StackName, { ownStack }: Harness): Stack {
  if (!stacks) throw new SetupError(`a story on a stack is played by awaiting it with the option { stack: '${name}' }`);
  if (name === 'slurm') return stacks.slurm;
  if (ownStack) return ownStack as Stack;
  throw new SetupError(
    "the story needs a setup's stack; give the setup that has it, as in --setup setup.ts or the option { setup }",
  );
}

/** Does work that plays runs. If any of them `isOnStack`, it first makes ready for that. */
export async function playing<Result>(isOnStack: unknown, work: () => Result): Promise<Result> {
  if (!isOnStack) return work();
  const [{ deploy, withProcesses }, { slurmStack }] = await Promise.all([
    import('./stack/index.js'),
    import('./slurm/index.js'),
  ]);
  return withProcesses(() => {
    stacks = { deploy, slurm: slurmStack };
    try {
      return work();
    } finally {
      stacks = undefined;
    }
  });
}
