import { INVARIANTS } from '../invariants/index.js';
import { MUTANTS } from '../mutants/index.js';
import { PROBES } from '../probes/index.js';

export const INVARIANT_NAMES: readonly string[] = Object.keys(INVARIANTS);
export const MUTANT_NAMES: readonly string[] = Object.keys(MUTANTS);
export const PROBE_NAMES: readonly string[] = Object.keys(PROBES);
