import type { Probe } from '../world/hooks.js';

export const PROBES: Readonly<Record<string, Probe>> = {};
