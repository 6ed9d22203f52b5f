import { parseScenario } from '../../../sim/story/format/read.js';
import type { Scenario, ScenarioStep } from '../../../sim/story/scenario.js';
import { simulate } from '../../../sim/story/simulate.js';

export function played(text: string, file = 'story.yaml') {
  const read = parseScenario(text, file);
  return { ...read, run: simulate(read.scenario, { trace: true }) };
}

export const RACE = `mutant: restore-ignores-requeue
steps:
  - until: { state: running }
  - requeue
  - fault: { call: requeue, part: 2, is: request-late, by: 45s }
`;

/** The same race, after this many preemptions of about 85 events each. */
export function longRace(preemptions: number) {
  const round = (): ScenarioStep[] => [
    { kind: 'fault', call: 'start', is: 'reply-lost' },
    { kind: 'crash', for: 20_000 },
    { kind: 'end', cause: 'preempted' },
    { kind: 'until', anchor: { on: 'event', name: 'execution-begins' } },
  ];
  const { mutant, steps } = parseScenario(RACE, 'race.yaml').scenario;
  const scenario: Scenario = {
    mutant,
    world: { supervisors: 2 },
    job: { rules: [{ on: 'preempted', do: 'resubmit', times: preemptions }] },
    steps: [...steps.slice(0, 1), ...Array.from({ length: preemptions }, round).flat(), ...steps.slice(1)],
  };
  return { scenario, run: simulate(scenario, { trace: true }) };
}

/** Expectations fail before the first event, while the record lags, an hour after any event, and at the end. */
export const UNMET = `job: { runs: 2h }
steps:
  - expect: { state: running }
  - until: { state: running }
  - expect: { state: pending }
  - wait: 1h
  - expect: { state: held }
expect: { state: failed }
`;

/** A run whose invariant is broken by time alone, long after the last event. */
export function tooLate() {
  const { scenario } = parseScenario('job: { runs: 1h }\nsteps: [until: { state: running }, wait: 10m]', 'late.yaml');
  const invariants = { 'in-time': ({ now }: { now: number }) => now < 600_000 || 'Too late.' };
  return { scenario, run: simulate(scenario, { trace: true, setup: { invariants } }) };
}
