import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { eventually, refusal, userOn, userWithCluster } from './user.js';

// Each file of field/ says in its first comment how it must end.

const FIELD = fileURLToPath(new URL('field', import.meta.url));

/** Waits until this many jobs sleep in the folder, as each script does once its trap is set. Gives their ids by name. */
function untilAsleep(folder: string, count: number) {
  const jobOf = (pid: string) => {
    try {
      if (readFileSync(`/proc/${pid}/comm`, 'utf8') !== 'sleep\n' || readlinkSync(`/proc/${pid}/cwd`) !== folder)
        return [];
      const variables = readFileSync(`/proc/${pid}/environ`, 'utf8');
      return [['DISPATCH_JOB', 'SLURM_JOB_ID'].map((name) => new RegExp(`\\b${name}=([^\\0]*)`).exec(variables)[1])];
    } catch {
      return [];
    }
  };
  return eventually(() => {
    const ids = Object.fromEntries(readdirSync('/proc').flatMap(jobOf));
    expect(Object.keys(ids)).toHaveLength(count);
    return ids;
  });
}

describe.concurrent('scripts with the habits of real ones', () => {
  test('use modules, arguments, variables and several nodes', async (context) => {
    const { write, succeeds } = await userWithCluster(context, {
      node: 'Features=gpu Gres=gpu:1',
      settings: ['GresTypes=gpu'],
      files: { 'gres.conf': 'Name=gpu File=/dev/null\n' },
    });
    write('site/setup.sh', 'echo set up\n');
    await succeeds(`mkdir logs; export TERM=xterm RECIPE=mine SITE_WORK=~/site
      module() { echo "loaded $2"; }; export -f module
      dispatch submit ${FIELD}/arguments-and-modules.sh -- --steps 'a b'
      dispatch submit ${FIELD}/several-nodes.sh ${FIELD}/site-variable.sh`);
    await succeeds('dispatch supervise --until-settled --poll 500ms; dispatch wait s01 s02 s04');
    expect(await succeeds('cat logs/s02-*.out')).toBe('loaded toolkit\narguments=[--steps a b]\nfinished\n');
    expect(await succeeds('dispatch logs s01 | sort')).toBe('recipe=mine\ntask 0\ntask 1\n');
    expect(await succeeds('cat s04-*.out')).toBe('set up\nfinished\n');
  });

  test('requeue themselves, from the script or from a child, and finish under the same id', async (context) => {
    const { home, write, succeeds, status, supervise } = await userWithCluster(context);
    write('module/scontrol', '#!/bin/sh\nexec /usr/bin/scontrol "$@"\n');
    write(
      'child.sh',
      `#!/bin/bash -l
#SBATCH -n2
[ -z "$SLURM_RESTART_COUNT" ] || { echo resumed and finished; exit 0; }
PATH=$PWD/module:$PATH
srun -n2 /usr/bin/perl -e 'system("scontrol", "requeue", $ENV{SLURM_JOB_ID})'\n`,
    );
    // Under their own time limits the signals are due from the start, and could come before the traps are set.
    await succeeds(`RECIPE=mine dispatch submit --time=60 ${FIELD}/trap-requeues-and-exits-[02].sh child.sh
      dispatch submit --time=60 ${FIELD}/task-requeues-and-goes-on.sh -- given`);
    const supervisor = supervise();
    const ids = await untilAsleep(home, 3);
    await succeeds(`scancel --batch --signal=USR1 ${ids.s07} ${ids['trap-requeues-and-exits-2']}
      scontrol update JobId=${ids['task-requeues-and-goes-on']} EndTime=now+75`);
    expect(await supervisor.ended).toMatchObject({ status: 0 });
    for (const job of ['s07', 'trap-requeues-and-exits-2', 'task-requeues-and-goes-on', 'child']) {
      const submissions = [{ executions: [{ restarts: 1, requeueBit: false }] }];
      expect(await status(job)).toMatchObject({ state: 'succeeded', submissions, escalations: [] });
      expect(await succeeds(`dispatch logs ${job}`)).toMatch(/resumed and finished\n$/);
    }
    expect(await succeeds('dispatch logs trap-requeues-and-exits-2')).toMatch(/^tuning=1 recipe=mine\n/);
    expect(await succeeds('dispatch logs task-requeues-and-goes-on')).toMatch(/^argument=\[given\]\n/);
  });

  test('that are preempted in their grace time are finished by a second submission', async (context) => {
    const { home, read, succeeds, status, supervise } = await userWithCluster(context, {
      settings: [
        'PreemptType=preempt/partition_prio',
        'PreemptMode=CANCEL',
        'PartitionName=lowgrace Nodes=ALL GraceTime=20 PriorityTier=1',
        'PartitionName=high Nodes=ALL PriorityTier=9',
      ],
    });
    const jobs = ['saves-in-the-grace-time', 'dies-in-the-grace-time'];
    await succeeds(`cp ${FIELD}/*-grace-time.yaml .; dispatch submit *.yaml`);
    supervise();
    await untilAsleep(home, 2);
    await succeeds('sbatch -p high -N2 --exclusive -o high.out --wrap="echo ran"');
    await succeeds(`dispatch wait ${jobs.join(' ')}`);
    for (const job of jobs) {
      expect(await status(job)).toMatchObject({ history: [{ cause: 'preempted' }, { to: 'succeeded' }] });
      expect(await succeeds(`dispatch logs ${job}`)).toMatch(/finished\n$/);
    }
    expect(read('high.out')).toBe('ran\n');
  });

  test('that cannot start say why', async (context) => {
    const { run, succeeds, supervise } = await userWithCluster(context, {
      settings: ['PartitionName=short Nodes=ALL MaxTime=10'],
    });
    await succeeds(`cp ${FIELD}/never-starts.yaml ${FIELD}/behind-maintenance.yaml .
      scontrol create reservation StartTime=now+1days Duration=60 Nodes=ALL Flags=MAINT Users=root
      dispatch submit behind-maintenance.yaml`);
    supervise('');
    const says = (job, reason) =>
      eventually(async () => expect(await succeeds(`dispatch status ${job}`)).toMatch(reason));
    await says('behind-maintenance', /^reason .*(maintenance|Reserv)/im);
    const { status, stderr } = await run('dispatch submit never-starts.yaml');
    if (status === 0) await says('never-starts', /^reason .*PartitionTimeLimit/m);
    else expect(stderr).toMatch(/time limit/);
  });

  test('whose Prolog fails once are run again, and the script is not blamed', async (context) => {
    const { read, succeeds, status } = await userWithCluster(context, {
      settings: ['Prolog=@/prolog'],
      files: { prolog: '#!/bin/sh\n! /bin/mkdir @/failed-once\n' },
    });
    await succeeds(`cp ${FIELD}/prolog-fails.yaml .; dispatch submit prolog-fails.yaml
      dispatch supervise --until-settled --poll 500ms`);
    const { history } = await status('prolog-fails');
    expect([...new Set(history.map(({ cause }) => cause))]).toEqual(['node-loss', 'completed']);
    expect(read('r25.runs')).toBe('ran\n');
  });

  test('with no folder for their log are refused', async (context) => {
    const { run } = userOn(context);
    expect(await run(`cp ${FIELD}/no-log-folder.yaml .; dispatch submit no-log-folder.yaml`)).toMatchObject(
      refusal(2, /absent does not exist, so Slurm could not open the file/),
    );
  });

  test("get through a site's own sbatch, whose passing faults fail no job", async (context) => {
    const { write, read, run, succeeds, status, supervise } = userOn(context);
    const [sound, ill] = [
      ['notice', 'banner', 'suffix', 'plain-words'],
      ['disk-full', 'config-blip', 'nodes-blip'],
    ];
    for (const job of [...sound, ...ill, 'filter-says-no']) write(`${job}.sh`, `#!/bin/sh\necho ran >> ${job}.runs\n`);
    write('bin/sbatch', readFileSync(`${FIELD}/site-sbatch.sh`, 'utf8'));
    expect(await run('dispatch submit filter-says-no.sh')).toMatchObject(refusal(2, /no such project/));
    await succeeds(`dispatch submit ${[...sound, ...ill].map((job) => `${job}.sh`).join(' ')}`);
    await succeeds('dispatch submit --force filter-says-no.sh');
    const supervisor = supervise();
    for (const words of [/I\/O error/, /configuration file/, /node configuration/, /no such project/]) {
      await eventually(() => expect(supervisor.output.stdout).toMatch(words));
    }
    write('bin/well', '');
    expect(await supervisor.ended).toMatchObject({ status: 0 });
    await succeeds(`dispatch wait ${[...sound, ...ill].join(' ')}`);
    for (const job of [...sound, ...ill]) expect(read(`${job}.runs`)).toBe('ran\n');
    expect(await status('filter-says-no')).toMatchObject({ state: 'failed', cause: 'submit-refused' });
    expect(await succeeds('dispatch status filter-says-no')).toMatch(/^reason .*no such project$/m);
  });
});
