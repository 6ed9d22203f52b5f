import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type Command, inScratchFolder, installed, timeProcess } from './measure.js';
import { parseManagers } from './twophase.js';

/** models/twophase.pml spells out no more than this. */
const MOST_SPIN_MANAGERS = 10;
const MODELS = new URL('../../bench/models/', import.meta.url);

interface Contender {
  readonly name: string;
  readonly needs: readonly string[];
  /** From the model's text to the verdict. */
  readonly commands: readonly Command[];
  readonly stateCount: RegExp;
}

/** Each peer is told how large the table must be, and is compiled without the checks that this model does not need. */
function contenders(managers: number, states: number): Contender[] {
  const tableBits = Math.max(10, Math.ceil(Math.log2(states)));
  const spinFlags = ['-DSAFETY', '-DNOFAIR', '-DNOBOUNDCHECK', '-DNOREDUCE', '-DNOCOMP'];
  const rumurFlags = ['--deadlock-detection', 'off', '--threads', `${availableParallelism()}`];
  const wideSwap = process.arch === 'x64' ? ['-mcx16'] : [];
  return [
    {
      name: 'dispatch-sim',
      needs: [],
      commands: [[process.execPath, fileURLToPath(new URL('main.js', import.meta.url)), 'twophase', `${managers}`]],
      stateCount: /^(\d+)$/m,
    },
    {
      name: 'Spin',
      needs: ['spin', 'cc'],
      commands: [
        ['spin', `-DN=${managers}`, '-a', 'twophase.pml'],
        ['cc', '-O3', '-march=native', '-w', ...spinFlags, '-o', 'pan', 'pan.c'],
        ['./pan', `-w${tableBits + 1}`, '-m1000'],
      ],
      stateCount: /(\d+) states, stored/,
    },
    {
      name: 'Rumur',
      needs: ['rumur', 'cc'],
      commands: [
        ['rumur', ...rumurFlags, '--set-capacity', `${2 ** (tableBits + 8)}`, '--output', 'rumur.c', 'twophase.m'],
        ['cc', '-std=c11', '-O3', '-march=native', ...wideSwap, '-o', 'verifier', 'rumur.c', '-lpthread'],
        ['./verifier'],
      ],
      stateCount: /(\d+) states, \d+ rules fired/,
    },
  ];
}

function measure({ commands, stateCount }: Contender, folder: string) {
  const runs = commands.map((command) => timeProcess(command, folder));
  return {
    seconds: runs.reduce((sum, { seconds }) => sum + seconds, 0),
    processorSeconds: runs.reduce((sum, { processorSeconds }) => sum + processorSeconds, 0),
    peakMebibytes: Math.max(...runs.map(({ peakMebibytes }) => peakMebibytes)),
    states: Number(stateCount.exec(runs.at(-1)?.output ?? '')?.[1]),
  };
}

/** Two-phase commit on our checker, Spin and Rumur, each timed as whole processes with any compiling included. */
export function peers([text]: readonly string[]): Promise<void> {
  const managers = parseManagers(text, MOST_SPIN_MANAGERS);
  const expected = 6 ** managers + 4 ** managers + 2 ** managers;
  return inScratchFolder((folder) => {
    copyFileSync(new URL('twophase.pml', MODELS), join(folder, 'twophase.pml'));
    const murphi = readFileSync(new URL('twophase.m', MODELS), 'utf8');
    writeFileSync(join(folder, 'twophase.m'), murphi.replace(/const N: \d+/, `const N: ${managers}`));
    console.log(`Two-phase commit, ${managers} managers, ${expected} states, ${availableParallelism()} cores`);
    let ours: { seconds: number; processorSeconds: number } | undefined;
    for (const contender of contenders(managers, expected)) {
      const name = contender.name.padEnd(14);
      const missing = contender.needs.find((program) => !installed(program));
      if (missing) {
        console.log(`${name}not measured: ${missing} is not installed`);
        continue;
      }
      const { seconds, processorSeconds, peakMebibytes, states } = measure(contender, folder);
      if (states !== expected) throw new Error(`${contender.name} found ${states} states, not ${expected}.`);
      ours ??= { seconds, processorSeconds };
      const against = (time: number, ourTime: number) =>
        `${time.toFixed(2).padStart(7)} s (${(time / ourTime).toFixed(1)}x)`;
      const onClock = against(seconds, ours.seconds);
      const onProcessor = against(processorSeconds, ours.processorSeconds);
      console.log(
        `${name}${onClock} on the clock${onProcessor} of processor${peakMebibytes.toFixed(0).padStart(6)} MiB`,
      );
    }
  });
}
