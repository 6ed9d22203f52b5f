import { firstCommandOf } from './options.js';

const SHELL = /^#!\s*(\S*\/env\s+(-S\s*)?)?(\S*\/)?(ba|da|k|z)?sh(\s|$)/;

export interface Prelude {
  /** Folders that must stay first on the PATH, joined by colons. */
  readonly path: string;
  readonly variables: Readonly<Record<string, string>>;
  /** srun would hand its tasks only the variables that `--export` named. */
  readonly limitsExport: boolean;
}

/** A script that opens with a quote is most likely also a program in another language. */
export function takesPrelude(script: string): boolean {
  const lines = script.split('\n');
  return SHELL.test(script) && /^\s*[^"'\s]/.test(lines[firstCommandOf(lines)] ?? '');
}

/**
 * A login shell, `--export` or a module can undo what sbatch's environment gave, so a shell script sets it again.
 * The commands go on the line of the script's first, which keeps its directives and its line numbers as they were.
 */
export function withPrelude(script: string, { path, variables, limitsExport }: Prelude): string {
  if (!takesPrelude(script)) return script;
  const leadPath = `case $PATH in ${quoted(path)}:*) ;; *) export PATH=${quoted(path)}:$PATH;; esac`;
  const commands = [
    ...Object.entries(variables).map(([name, value]) => `export ${name}=${quoted(value)}`),
    ...(limitsExport
      ? ['case $(printenv SLURM_EXPORT_ENV) in ?*) SLURM_EXPORT_ENV=$SLURM_EXPORT_ENV,PATH;; esac']
      : []),
    leadPath,
    `scontrol() ( ${leadPath}; exec scontrol "$@" )`,
    // bash runs this trap before each command, so that a child finds the folders first whatever was loaded before it.
    `if [ "\${BASH_VERSION-}" ]; then export -f scontrol; trap ${quoted(`{ ${leadPath}; } 2>/dev/null`)} DEBUG; fi`,
  ];
  const lines = script.split('\n');
  const first = firstCommandOf(lines);
  return lines.with(first, `{ ${commands.join('; ')}; } 2>/dev/null; ${lines[first]}`).join('\n');
}

function quoted(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}
