import { MUTANTS } from '../drivers/mutants/index.js';
import { INVARIANTS } from '../judge/invariants/index.js';
import { PROBES } from '../judge/probes/index.js';

export const INVARIANT_NAMES: readonly string[] = Object.keys(INVARIANTS);
export const MUTANT_NAMES: readonly string[] = Object.keys(MUTANTS);
export const PROBE_NAMES: readonly string[] = Object.keys(PROBES);
