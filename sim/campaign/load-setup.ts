import { statSync } from 'node:fs';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { messageOf } from '../../src/errors.js';
import { accessing } from '../../src/input/text.js';
import { type Setup, SetupError } from '../setup.js';
import { problemWithSetup } from '../setup-check.js';

/** A path is taken from the working folder. */
export function urlOf(module: string | URL): URL {
  return typeof module === 'string' && !module.startsWith('file:') ? pathToFileURL(module) : new URL(module);
}

/** A setup module exports `invariants`, `probes` or `next`, by name or in its default export. */
export async function loadSetup(module: string | URL): Promise<Setup> {
  const url = urlOf(module);
  const path = fileURLToPath(url);
  const refuse = (cause: string) => new SetupError(`the setup module ${path} ${cause}`);
  if (accessing(path, () => statSync(path)).isDirectory()) throw refuse('is a folder');
  const { default: whole = {}, ...named } = await import(url.href).catch((error: NodeJS.ErrnoException) => {
    const advice = error?.code === 'ERR_UNKNOWN_FILE_EXTENSION' ? '; this Node needs it as JavaScript' : '';
    throw refuse(`could not be loaded: ${messageOf(error)}${advice}`);
  });
  const problem = problemWithSetup(whole, named);
  if (problem) throw refuse(problem);
  const { invariants, probes, next } = { ...named, ...whole };
  return { invariants, probes, next };
}
