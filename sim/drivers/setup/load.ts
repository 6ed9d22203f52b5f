import { statSync } from 'node:fs';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { messageOf } from '../../../src/core/errors.js';
import { accessing } from '../../../src/text/files.js';
import { SetupError } from '../../judge/own-hooks.js';
import { hasChecks, type Setup } from './setup.js';
import { problemWithSetup } from './validate.js';

/** A path is taken from the working folder. */
export function urlOf(module: string | URL): URL {
  return typeof module === 'string' && !module.startsWith('file:') ? pathToFileURL(module) : new URL(module);
}

/** A setup module exports `invariants`, `probes`, `next`, `stack`, `waives` or `replaces`, by name or in its default export. */
export async function loadSetup(module: string | URL): Promise<Setup> {
  const url = urlOf(module);
  const path = fileURLToPath(url);
  const refuse = (cause: string) => new SetupError(`the setup module ${path} ${cause}`);
  if (accessing(path, () => statSync(path)).isDirectory()) throw refuse('is a folder');
  const { default: whole = {}, ...named } = await importModule(url).catch((error: unknown) => {
    throw refuse(`could not be loaded: ${messageOf(error)}`);
  });
  const problem = problemWithSetup(whole, named);
  if (problem) throw refuse(problem);
  const { invariants, probes, next, stack, waives, replaces } = { ...named, ...whole } as Setup;
  const setup = { invariants, probes, next, stack, waives, replaces };
  if (!hasChecks(setup) && Object.keys(probes ?? {}).length === 0)
    throw refuse('adds nothing: it has no invariant, no probe, no stack, and no next but the standard one');
  return setup;
}

async function importModule(url: URL): Promise<Record<string, object | undefined>> {
  if (!/\.[cm]?ts$/.test(url.pathname)) return import(url.href);
  const { createJiti } = await import('jiti');
  return createJiti(import.meta.url, { interopDefault: false }).import(url.href);
}
