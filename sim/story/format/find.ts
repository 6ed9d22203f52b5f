import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { InputError, type Problem, refuse } from '../../../src/text/error.js';
import { accessing } from '../../../src/text/files.js';

const SCENARIO = /(?<!\.schema)\.(ya?ml|json)$/i;
const NOT_OURS = /^\.|^(node_modules|package\.json|package-lock\.json|tsconfig\.json)$/;

/** The files named, and the scenarios under the folders named, sorted within each folder. Each comes once. */
export function findScenarioFiles(paths: readonly string[]): string[] {
  const problems: Problem[] = [];
  const files = new Set<string>();
  for (const path of paths) {
    try {
      for (const file of filesAt(path)) files.add(file);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      problems.push(...error.problems);
    }
  }
  if (problems.length > 0) throw new InputError(problems);
  return [...files];
}

function filesAt(path: string): string[] {
  if (!accessing(path, () => statSync(path)).isDirectory()) return [path];
  const files = [...walk(path, new Set())];
  return files.length > 0 ? files : refuse(path, 'holds no scenario (.yaml, .yml or .json)');
}

/** Follows links, but enters no folder twice. */
function* walk(folder: string, entered: Set<string>): Generator<string> {
  const real = accessing(folder, () => realpathSync(folder));
  if (entered.has(real)) return;
  entered.add(real);
  for (const name of accessing(folder, () => readdirSync(folder)).sort()) {
    if (NOT_OURS.test(name)) continue;
    const path = join(folder, name);
    // A link that leads nowhere matters only if it is named as a scenario.
    if (existsSync(path) && statSync(path).isDirectory()) yield* walk(path, entered);
    else if (SCENARIO.test(name)) yield path;
  }
}
