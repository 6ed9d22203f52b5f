import type { Core } from '../world/harness.js';

export interface Mutant {
  readonly mistake: string;
  mutate(core: Core): Core;
}

export const MUTANTS: Readonly<Record<string, Mutant>> = {};
