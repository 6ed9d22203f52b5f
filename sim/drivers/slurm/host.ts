import { posix } from 'node:path';
import type { Host, TemporaryFile } from '../../../src/adapters/slurm/index.js';
import type { Controller } from './controller.js';
import { USER } from './sites.js';
import { DIRECTORY, sampleOf } from './works.js';

export const SHIM_FOLDER = `${USER.home}/.dispatch/bin`;

/** One process's files: the scripts that it has written, and the output of the cluster's jobs. */
export class SimulatedHost implements Host {
  readonly userId = USER.id;
  readonly temporary = new Map<string, string>();
  private written = 0;

  constructor(private readonly controller: Controller) {}

  userName(): string {
    return USER.name;
  }

  async isDirectory(path: string): Promise<boolean> {
    return path === DIRECTORY;
  }

  async tailOf(path: string, bytes: number): Promise<string> {
    const { log } = sampleOf(this.controller.cluster);
    const writers = this.controller.accounts.filter(
      ({ id, job, truth }) => job && posix.resolve(DIRECTORY, log(id, truth.nodes[0])) === path,
    );
    if (writers.length === 0) throw new Error(`there is no file ${path}`);
    return writers
      .map((entry) => entry.log)
      .join('')
      .slice(-bytes);
  }

  async writeTemporary(prefix: string, name: string, text: string): Promise<TemporaryFile> {
    const path = `/tmp/${prefix}${`${++this.written}`.padStart(6, 'x')}/${name}`;
    this.temporary.set(path, text);
    return { path, remove: async () => void this.temporary.delete(path) };
  }

  async installShim(home: string | undefined): Promise<string> {
    return `${home}/.dispatch/bin`;
  }
}
