import { readFileSync } from 'node:fs';
import { mkdtemp, open, rm, stat, writeFile } from 'node:fs/promises';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { limitVariables } from './limits.js';
import { installShim } from './requeue-shim.js';

export interface TemporaryFile {
  readonly path: string;
  remove(): Promise<void>;
}

/** All that the backend needs of the machine, apart from running commands. */
export interface Host {
  readonly userId: number;
  userName(): string;
  isDirectory(path: string): Promise<boolean>;
  /** The end of a regular file. Rejects if there is none that can be read. */
  tailOf(path: string, bytes: number): Promise<string>;
  /** Writes a file in a new private folder, whose name is `prefix` and six more letters or digits. */
  writeTemporary(prefix: string, name: string, text: string): Promise<TemporaryFile>;
  /** Puts the stand-in for scontrol within the job's reach, and returns its folders for the PATH. */
  installShim(home: string | undefined, directory: string, uniqueId: string): Promise<string>;
}

export const THIS_HOST: Host = {
  userId: process.getuid?.() ?? -1,
  userName: () => userInfo().username,
  isDirectory: async (path) => (await stat(path).catch(() => undefined))?.isDirectory() === true,
  async tailOf(path, bytes) {
    const found = await stat(path);
    // Opening a pipe would block.
    if (!found.isFile()) throw new Error(`${path} is not a regular file`);
    const file = await open(path);
    try {
      const position = Math.max(0, (await file.stat()).size - bytes);
      const { buffer, bytesRead } = await file.read({ buffer: Buffer.alloc(bytes), position });
      return buffer.toString('latin1', 0, bytesRead);
    } finally {
      await file.close();
    }
  },
  async writeTemporary(prefix, name, text) {
    const folder = await mkdtemp(join(tmpdir(), prefix));
    const file = { path: join(folder, name), remove: () => rm(folder, { recursive: true, force: true }) };
    await writeFile(file.path, text).catch(async (error: unknown) => {
      await file.remove();
      throw error;
    });
    return file;
  },
  installShim,
};

/** This process's variables, umask and limits, as sbatch would hand them on. They may hold secrets. */
export function submitterEnvironment(): Record<string, string> {
  const limits = limitVariables(readFileSync('/proc/self/limits', 'utf8'));
  return { SLURM_UMASK: process.umask().toString(8).padStart(4, '0'), ...process.env, ...limits };
}
