export { SlurmBackend, type SlurmOptions } from './backend.js';
export { checkWork, type SlurmWork } from './work.js';
