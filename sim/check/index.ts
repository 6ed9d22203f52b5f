export { check, checkModel } from './check.js';
export { Hasher } from './hasher.js';
export * from './model.js';
export { ModelError, replay, type TraceStep } from './replay.js';
