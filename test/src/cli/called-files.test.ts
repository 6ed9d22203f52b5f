import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { problemsOf } from '../../../src/cli/submit/checks.js';
import { readDraft } from '../../../src/cli/submit/draft.js';
import { scratchPath } from '../adapters/stores/scratch.js';
import { DISPATCH } from './dispatch.js';

const BY_PATH = '/usr/bin/scontrol requeue $SLURM_JOB_ID 2>/dev/null\n';

async function refusalOf(line: string, files: Record<string, string>) {
  const folder = dirname(scratchPath());
  const all = { ...files, 'job.yaml': 'script: job.sh', 'job.sh': `#!/bin/bash\n${line}\n` };
  for (const [name, text] of Object.entries(all)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  const draft = await readDraft(join(folder, 'job.yaml'), { sbatch: [], afterDashes: [] }, { HOME: folder });
  return problemsOf(draft)
    .map(({ cause }) => cause.replace(`${folder}/`, ''))
    .join('\n');
}

test.each([
  ['sh child', { child: BY_PATH }],
  ['srun "$SLURM_SUBMIT_DIR"/bin/child', { 'bin/child': BY_PATH }],
  ['TOOLS=~/tools\n$TOOLS/child', { 'tools/child': BY_PATH }],
  ['cd src && ./child', { 'src/child': BY_PATH }],
  ['bin/first', { 'bin/first': '. "$(dirname "$0")/child"', 'bin/child': BY_PATH }],
  [
    'python -m pkg.train',
    { 'pkg/train.py': 'from .child import x', 'pkg/child.py': "run(['/bin/scontrol', 'requeue'])" },
  ],
  ['sh child', { child: 'CONTROL=/opt/slurm/bin/scontrol\n$CONTROL requeue $SLURM_JOB_ID' }],
  ['sh child', { child: 'PATH=/usr/bin:/bin\nscontrol requeue $SLURM_JOB_ID' }],
])('a requeue that would miss the stand-in is refused in a file that the script calls: %j %j', async (line, files) => {
  expect(await refusalOf(line, files)).toMatch(/^script: it names \S*child(.py)?, and on line 1 .*Slurm would refuse/);
});

test.each([
  ['sh child', { child: 'scontrol requeue $SLURM_JOB_ID' }],
  ['sh child', { child: '/usr/bin/scontrol show hostnames\nscontrol requeue $SLURM_JOB_ID' }],
  ['./child', { child: '#!/bin/bash\nPATH=/usr/bin\nscontrol requeue $SLURM_JOB_ID' }],
  ['# sh child\ntrue', { child: BY_PATH }],
  ['cat notes.txt /dev/zero /proc/self/fd/0', { 'notes.txt': BY_PATH }],
  [`node ${DISPATCH} status`, {}],
  ['sh one', { one: 'sh two', two: 'sh one' }],
])('other files that it names are no reason to refuse it: %j %j', async (line, files) => {
  expect(await refusalOf(line, files)).toBe('');
});
