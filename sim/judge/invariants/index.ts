import type { Invariant } from '../hooks.js';
import { fencedDecisions, intentBeforeCall, noRestoreRacingRequeue, restoreOnFreshFind, timesTrue } from './calls.js';
import { escalationsOnTime, escalationsTrue } from './escalations.js';
import { factsTrue } from './facts.js';
import { holdOrder, holdRespected } from './holds.js';
import {
  foreignUntouched,
  gateWaits,
  onlyCanonicalRuns,
  singleCanonical,
  singleCheckpointWriter,
  singleExecution,
} from './identity.js';
import { backOffRespected, stepsJustified } from './justified.js';
import type { InvariantKind } from './kinds.js';
import { withoutEarlyWarnings } from './kinds.js';
import { leaseTrue } from './lease.js';
import { stepsOnTime } from './on-time.js';
import { operationsTrue } from './operations.js';
import { budgetRespected, cancelFinal, healthyRunSpared, outcomeFinal, outcomeTrue } from './outcome.js';
import { noSilentWait, ownRequeueRespected, userHoldRespected } from './outside.js';
import { passDiscipline } from './pass.js';
import { receiptsTrue } from './receipts.js';
import { progress, settledIsQuiet } from './settling.js';
import { noStarvation } from './starvation.js';
import { statusTrue } from './status.js';
import { wakeOnTime } from './wake.js';

/** Where one event breaks several, the first of them here names the failure. */
const BUILT_IN = {
  'single-canonical': ['guard', singleCanonical],
  'only-canonical-runs': ['guard', onlyCanonicalRuns],
  'single-execution': ['harm', singleExecution],
  'single-checkpoint-writer': ['harm', singleCheckpointWriter],
  'no-restore-racing-requeue': ['guard', noRestoreRacingRequeue],
  'restore-on-fresh-find': ['guard', restoreOnFreshFind],
  'gate-waits': ['guard', gateWaits],
  'times-true': ['guard', timesTrue],
  'intent-before-call': ['guard', intentBeforeCall],
  'hold-order': ['guard', holdOrder],
  'hold-respected': ['harm', holdRespected],
  'user-hold-respected': ['harm', userHoldRespected],
  'own-requeue-respected': ['harm', ownRequeueRespected],
  'cancel-final': ['guard', cancelFinal],
  'outcome-final': ['harm', outcomeFinal],
  'outcome-true': ['harm', outcomeTrue],
  'healthy-run-spared': ['harm', healthyRunSpared],
  'budget-respected': ['harm', budgetRespected],
  'settled-is-quiet': ['harm', settledIsQuiet],
  'foreign-untouched': ['harm', foreignUntouched],
  'fenced-decisions': ['guard', fencedDecisions],
  'receipts-true': ['harm', receiptsTrue],
  'status-true': ['harm', statusTrue],
  'operations-true': ['harm', operationsTrue],
  'escalations-true': ['harm', escalationsTrue],
  'back-off-respected': ['harm', backOffRespected],
  'wake-on-time': ['guard', wakeOnTime],
  'no-starvation': ['harm', noStarvation],
  'no-silent-wait': ['harm', noSilentWait],
  progress: ['harm', progress],
  'escalations-on-time': ['harm', escalationsOnTime],
  'steps-justified': ['guard', stepsJustified],
  'steps-on-time': ['guard', stepsOnTime],
  'facts-true': ['guard', factsTrue],
  'lease-true': ['guard', leaseTrue],
  'pass-discipline': ['guard', passDiscipline],
  // These two are raised by the driver when the code under test throws, and by a time limit when it never returns.
  'no-crash': ['harm', {}],
  'no-hang': ['harm', {}],
  // These are raised by the stack driver, which alone has an adapter, a store and processes to judge.
  'adapter-true': ['harm', {}],
  'scheduler-respected': ['harm', {}],
  'store-true': ['harm', {}],
  'runtime-faithful': ['guard', {}],
  'always-supervised': ['harm', {}],
  'reports-true': ['harm', {}],
  'nothing-left-behind': ['harm', {}],
} as const satisfies Record<string, readonly [InvariantKind, Invariant]>;

export type InvariantName = keyof typeof BUILT_IN;

const ENTRIES = Object.entries<readonly [InvariantKind, Invariant]>(BUILT_IN);

export const INVARIANTS: Readonly<Record<string, Invariant>> = Object.fromEntries(
  ENTRIES.map(([name, [, hooks]]) => [name, hooks]),
);

export const INVARIANT_KINDS: Readonly<Record<string, InvariantKind>> = Object.fromEntries(
  ENTRIES.map(([name, [kind]]) => [name, kind]),
);

/** What would be left of the judge if it knew nothing of the protocol's rules. */
export const HARMS_ALONE: Readonly<Record<string, Invariant>> = Object.fromEntries(
  ENTRIES.flatMap(([name, [kind, hooks]]) => (kind === 'harm' ? [[name, withoutEarlyWarnings(hooks)]] : [])),
);

/** These hold `next` to the standard conditions of each step and escalation, which a changed `next` is free to change. */
export const OF_THE_STANDARD_NEXT: readonly string[] = [
  ...['escalations-true', 'escalations-on-time', 'back-off-respected'],
  ...['steps-justified', 'steps-on-time', 'facts-true'],
];
