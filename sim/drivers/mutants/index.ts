import type { Mutant } from './mutant.js';
import { MUTANTS_OF_MACHINES } from './of-machines.js';
import { MUTANTS_OF_NEXT } from './of-next.js';

export const MUTANTS: Readonly<Record<string, Mutant>> = { ...MUTANTS_OF_NEXT, ...MUTANTS_OF_MACHINES };
