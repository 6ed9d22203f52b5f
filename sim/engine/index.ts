export { check, checkModel } from './check.js';
export { Hasher } from './hasher.js';
export * from './model.js';
export { ModelError } from './model-error.js';
export { replay, type TraceStep } from './replay.js';
