import type { Invariant } from '../world/hooks.js';
import { fencedDecisions, intentBeforeCall, noRestoreRacingRequeue, restoreOnFreshFind, timesTrue } from './calls.js';
import { holdOrder, holdRespected } from './holds.js';
import {
  foreignUntouched,
  gateWaits,
  onlyCanonicalRuns,
  singleCanonical,
  singleCheckpointWriter,
  singleExecution,
} from './identity.js';
import { budgetRespected, cancelFinal, healthyRunSpared, outcomeFinal, outcomeTrue } from './outcome.js';
import { receiptsTrue } from './receipts.js';
import { progress, settledIsQuiet } from './settling.js';
import { wakeOnTime } from './wake.js';

/** Where one event breaks several, the first of them here names the failure. */
export const INVARIANTS = {
  'single-canonical': singleCanonical,
  'only-canonical-runs': onlyCanonicalRuns,
  'single-execution': singleExecution,
  'single-checkpoint-writer': singleCheckpointWriter,
  'no-restore-racing-requeue': noRestoreRacingRequeue,
  'restore-on-fresh-find': restoreOnFreshFind,
  'gate-waits': gateWaits,
  'times-true': timesTrue,
  'intent-before-call': intentBeforeCall,
  'hold-order': holdOrder,
  'hold-respected': holdRespected,
  'cancel-final': cancelFinal,
  'outcome-final': outcomeFinal,
  'outcome-true': outcomeTrue,
  'healthy-run-spared': healthyRunSpared,
  'budget-respected': budgetRespected,
  'settled-is-quiet': settledIsQuiet,
  'foreign-untouched': foreignUntouched,
  'fenced-decisions': fencedDecisions,
  'receipts-true': receiptsTrue,
  'wake-on-time': wakeOnTime,
  progress,
  // These two are raised by the world when the code under test throws, and by a time limit when it never returns.
  'no-crash': {},
  'no-hang': {},
} satisfies Record<string, Invariant>;
