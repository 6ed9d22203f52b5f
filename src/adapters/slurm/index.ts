export { SlurmBackend, type SlurmOptions } from './backend.js';
export { type CommandLine, type CommandOutput, NotSentError, type RunCommand } from './commands.js';
export { type Host, submitterEnvironment, type TemporaryFile } from './host.js';
export { checkWork, type SlurmWork } from './work.js';
