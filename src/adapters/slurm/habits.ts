import { type Fault, faultIn } from './faults.js';
import { takesPrelude } from './prelude.js';
import type { Settings } from './settings.js';

interface Habit {
  readonly line: RegExp;
  readonly cause: string;
  readonly matters?: (script: string, settings: Settings) => boolean;
}

const REQUEUES = /^[^#\n]*\brequeue(hold)?\b/m;

/** The path may be in a variable, or in a list of arguments. */
const BY_FULL_PATH = {
  line: /^[^#]*(\/scontrol["',\s]+requeue|bin\/scontrol(?![\w/.-]|["',\s]*(show|update|notify|write|hold|release)\b))/,
  matters: (script: string) => REQUEUES.test(script),
  cause: 'Slurm would refuse this requeue; call scontrol with no folder, so that the one first on the PATH allows it',
};

/** A child in bash has a function that finds the stand-in whatever its PATH. */
const WITH_OWN_PATH = {
  line: /^\s*(export\s+)?PATH=(?!.*\$\{?PATH\b)|^[^#]*\benv\s+-i\b.*\bscontrol\b/,
  matters: (script: string) => REQUEUES.test(script) && /\bscontrol\b/.test(script) && !/^#!.*\bbash\b/.test(script),
  cause: 'the PATH is replaced, so Slurm would refuse its requeue; keep $PATH at the front',
};

/** Lines that work under plain sbatch, and would quietly do something else under supervision. */
const HABITS: readonly Habit[] = [
  {
    line: /^#(PBS|BSUB)\s/,
    matters: (_, settings) => !settings.last('ignore-pbs'),
    cause: 'only #SBATCH lines are read; write it as one, or give sbatch --ignore-pbs to have such lines skipped',
  },
  BY_FULL_PATH,
  {
    line: /^[^#]*(\bscontrol\s.*\bCommand\b|\bsqueue\s.*(%o\b|(-O|--Format)[\s="']*[Cc]ommand))/,
    cause:
      "Slurm is given a copy of the script, which is then removed; use $SLURM_SUBMIT_DIR, or $0 for the node's copy",
  },
  {
    line: /^[^#]*\bscontrol\b.*\brequeue/,
    matters: (script, settings) => settings.limitsExport && !takesPrelude(script),
    cause: 'only a shell script can requeue itself unless it gets the whole environment; use --export=ALL',
  },
];

export function habitFaults(work: { script: string; environment: object }, settings: Settings): Fault[] {
  const habits = HABITS.filter(({ matters }) => matters?.(work.script, settings) ?? true);
  const faults = faultsOf(work.script, habits);
  const limit = settings.last('export-file') ?? settings.last('export');
  if (limit && settings.limitsExport && !settings.exportsByName && Object.keys(work.environment).length > 0) {
    faults.push(faultIn(limit, "it would drop the job's own `environment`; set those variables in the script"));
  }
  return faults;
}

/** The lines of a file that the script calls at which a requeue would miss the stand-in for scontrol. */
export function requeuesRoundStandIn(program: string): Fault[] {
  const habits = [BY_FULL_PATH, WITH_OWN_PATH].filter(({ matters }) => matters(program));
  return faultsOf(program, habits);
}

function faultsOf(script: string, habits: readonly Habit[]): Fault[] {
  return script
    .split('\n')
    .flatMap((text, index) =>
      habits.flatMap(({ line, cause }): Fault[] =>
        line.test(text) ? [{ part: 'script', line: index + 1, cause }] : [],
      ),
    );
}
