import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { commentOf, spaceOf } from '../../src/adapters/slurm/marks.js';
import { runSql } from '../src/adapters/stores/scratch.js';
import { eventually, refusal, userOn, userWithCluster } from './user.js';

const SIM = fileURLToPath(new URL('../../dist/sim/cli/main.js', import.meta.url));
const script = (...lines) => ['#!/bin/bash', ...lines, ''].join('\n');
const slurmIdOf = ({ submissions }) => submissions.at(-1).canonical.split('/')[0];

describe.concurrent('the command', () => {
  test("every submission has the submitter's environment and umask, which is never shown and is erased", async (context) => {
    const { write, read, path, succeeds, supervise } = userOn(context);
    const SECRET = 'hush-5f1c9';
    write(
      'bin/sbatch',
      script('echo "$@" >> ~/arguments', '[ $DISPATCH_JOB != nosy ] || { env; exit 1; }', 'exec /usr/bin/sbatch "$@"'),
    );
    write(
      'env.sh',
      script(
        '#SBATCH --verbose --output=never.out',
        'echo "$TOKEN $LISTED $(umask) [$SUPERVISORS] $SLURM_RESTART_COUNT" >> seen',
        'exit $((DISPATCH_SUBMISSION == 1 ? 75 : 0))',
      ),
    );
    const shell = `umask 027; export TOKEN=${SECRET} SBATCH_EXPORT=ALL,LISTED=${SECRET} SBATCH_OUTPUT=%x.log`;
    const shown = [
      await succeeds(`${shell}; dispatch submit --exit-codes 75 env.sh 2>&1`),
      await succeeds(`${shell}; dispatch submit --id other -p nowhere env.sh 2>&1 || true`),
      await succeeds(
        `${shell}; dispatch submit --id nosy --force env.sh 2>&1; dispatch supervise nosy; dispatch status nosy`,
      ),
      await succeeds(`dispatch status env; dispatch status env --json; dispatch list --json`),
      await succeeds(`node ${SIM} audit env --json --html page.html; cat page.html`),
    ];
    expect(readFileSync(path('.dispatch/jobs.db'), 'latin1')).toContain(SECRET);
    shown.push(await succeeds('umask 077; SUPERVISORS=x dispatch supervise env --poll 500ms --json 2>&1'));
    expect(read('seen')).toBe(`${SECRET} ${SECRET} 0027 [] \n${SECRET} ${SECRET} 0027 [] 1\n`);
    expect(await succeeds('dispatch logs env --json')).toContain(path('env.sh.log'));
    expect(await succeeds('stat -c %a env.sh.log')).toBe('640\n');
    expect(shown[2]).toMatch(/^reason .*TOKEN=\$TOKEN/m);
    expect(shown[1]).toMatch(/invalid partition/);
    expect([...shown, read('arguments'), readFileSync(path('.dispatch/jobs.db'), 'latin1')].join()).not.toContain(
      SECRET,
    );
    expect(await supervise().ended).toMatchObject({ status: 0 });
  });

  test.for(['', '--propagate=STACK', '--propagate=NONE', '--export=PATH'])(
    "a job has the limits that sbatch would give it, and not the supervisor's: %s",
    async (option, context) => {
      const { write, read, succeeds } = userOn(context);
      write('limits.sh', script(`#SBATCH -J limits${option.replace(/\W/g, '')} ${option}`, 'ulimit -S -s -f -v > $1'));
      await succeeds(`ulimit -Ss 12345; ulimit -Sf 234567
        sbatch --wait --job-name=plain limits.sh plain; dispatch submit limits.sh -- supervised`);
      await succeeds('ulimit -s 4000 -f 999999 -v 900000000; dispatch supervise --until-settled --poll 500ms');
      expect(read('supervised')).toBe(read('plain'));
      expect(read('plain').includes('12345')).toBe(option !== '--propagate=NONE');
    },
  );

  test("sbatch's words for a submit with an unknown result are in the status, until there is an object", async (context) => {
    const { write, succeeds, status, supervise } = userOn(context);
    write('unclear.sh', script('true'));
    await succeeds('dispatch submit unclear.sh');
    write(
      'bin/sbatch',
      script('echo "sbatch: error: Batch job submission failed: Zero Bytes were transmitted" >&2', 'exit 1'),
    );
    const supervisor = supervise();
    await eventually(async () => expect(await succeeds('dispatch status unclear')).toMatch(/^reason .*Zero Bytes/m));
    write('bin/sbatch', script('exec /usr/bin/sbatch "$@"'));
    await succeeds('dispatch abandon unclear || true; dispatch wait unclear');
    expect(await status('unclear')).toMatchObject({ state: 'succeeded', reason: '' });
    expect(supervisor.output.stderr).toBe('');
  });

  test('a requeue by a full path in a file that the script calls is refused at submit, even if it is hidden', async (context) => {
    const { write, run, succeeds } = userOn(context);
    write('child.sh', '/usr/bin/scontrol requeue $SLURM_JOB_ID 2>/dev/null; exit 0\n');
    write('parent.sh', script('[ "$SLURM_RESTART_COUNT" ] || exec sh child.sh', 'echo finished'));
    expect(await run('dispatch submit parent.sh')).toMatchObject(refusal(2, /child.sh, and on line 1 .* no folder/));
    await succeeds('sed -i s,/usr/bin/,, child.sh; dispatch submit parent.sh; dispatch supervise parent --poll 500ms');
    expect(await succeeds('dispatch logs parent')).toMatch(/finished\n$/);
  });

  test("a job file's variables and ours reach a job that exports only some", async (context) => {
    const { write, read, succeeds } = userOn(context);
    write('job.sh', script('echo "$DISPATCH_JOB $OWN [$KEPT] [$DROPPED]" > $DISPATCH_JOB.seen'));
    write('job.yaml', 'script: job.sh\nenvironment: { OWN: own }');
    await succeeds(`export KEPT=kept DROPPED=dropped
      dispatch submit --id none --export=NONE job.yaml; SBATCH_EXPORT=KEPT dispatch submit --id some job.yaml
      dispatch supervise --until-settled --poll 500ms`);
    expect(read('none.seen') + read('some.seen')).toBe('none own [] []\nsome own [kept] []\n');
  });

  test('#SBATCH --hold holds the job until a person releases it', async (context) => {
    const { write, succeeds, status, supervise } = userOn(context);
    write('held.sh', script('#SBATCH --hold', 'echo ran'));
    expect(await succeeds('dispatch submit held.sh')).toMatch(/held until: dispatch release held/);
    supervise();
    const queued = { state: 'held', submissions: [{ executions: [{ state: 'queued', holdInstance: 1 }] }] };
    await eventually(async () => expect(await status('held')).toMatchObject(queued));
    expect(await succeeds('dispatch release held >&2; dispatch wait held; dispatch logs held')).toMatch(
      /succeeded.*\nran\n$/,
    );
  });

  test('what --test-only refuses is refused at submit, in its words, and nothing is recorded', async (context) => {
    const { write, run, succeeds } = userOn(context);
    const asks = { fine: '-c1', cpus: '-c100', nodes: '-N9', place: '-p nowhere', typo: '--tiem=5' };
    for (const [name, option] of Object.entries(asks)) write(`${name}.sh`, script(`#SBATCH ${option}`, 'true'));
    const { status, stderr } = await run('dispatch submit *.sh');
    expect([status, ...stderr.trim().split('\n')]).toEqual([
      2,
      expect.stringMatching(/^cpus.sh: Slurm refuses the job: .*(node configuration|CPU count|processors).*--force/),
      expect.stringMatching(/^nodes.sh: Slurm refuses the job: .*(node configuration|Node count)/),
      expect.stringMatching(/^place.sh: Slurm refuses the job: .*invalid partition specified: nowhere/),
      expect.stringMatching(/^typo.sh: Slurm refuses the job: .*--tiem/),
    ]);
    expect(await succeeds('dispatch list --settled --json')).toBe('[]\n');
  });

  test('a dependency on one of our objects is refused with the way out, and one on another job is kept', async (context) => {
    const { write, read, run, succeeds, status, supervise } = userOn(context);
    write('first.sh', script('until [ -e go ]; do sleep 0.3; done', 'echo first >> order'));
    write('then.sh', script('echo then >> order'));
    await succeeds('dispatch submit --id depended-on first.sh');
    const supervisor = supervise('');
    const id = await eventually(async () => slurmIdOf(await status('depended-on')));
    for (const store of ['', '--store other.db']) {
      expect(await run(`dispatch submit ${store} --dependency=afterok:${id}+1 then.sh`)).toMatchObject(
        refusal(2, /only one submission of job depended-on.*dispatch wait depended-on && dispatch submit/),
      );
    }
    await succeeds('dispatch submit -d afterok:$(sbatch --parsable first.sh) then.sh');
    await eventually(async () => expect((await status('then')).submissions[0].executions[0].state).toBe('queued'));
    await succeeds('dispatch cancel depended-on; touch go; dispatch wait then');
    expect(read('order')).toMatch(/^(first\n)+then\n$/);
    expect(supervisor.output.stderr).toBe('');
  });

  test('after the purge of a job depended on, a dependency that was met stays met, and no other is', async (context) => {
    const { write, read, run, succeeds, status, supervise, cluster } = await userWithCluster(context, { nodes: 1 });
    const wait = 'until [ -e go ]; do sleep 0.3; done';
    write('then.sh', script('echo "[$SLURM_JOB_DEPENDENCY]" >> runs', wait, '[ $DISPATCH_SUBMISSION = 2 ]'));
    await succeeds('dispatch submit --resubmit-on failed -d afterok:$(sbatch --parsable --wrap=true) then.sh');
    await succeeds('dispatch submit --id late -d afterok:$(sbatch --parsable --wrap=false) then.sh');
    supervise('then');
    await eventually(() => read('runs'));
    await cluster.purge();
    await succeeds('touch go; dispatch wait then; dispatch supervise late');
    expect(await status('late')).toMatchObject({ state: 'failed', reason: expect.stringMatching(/no longer knows/) });
    expect(await run('dispatch submit --id later -d afterok:1 then.sh')).toMatchObject(refusal(2, /no longer knows/));
    expect(read('runs')).toBe('[afterok:1]\n[]\n');
  });

  test('the jobs in a store of format 1 finish, one of them from mid-run', async (context) => {
    const { path, read, write, succeeds } = await userWithCluster(context, { nodes: 1 });
    const dump = readFileSync(new URL('mid-run.sql', import.meta.url), 'utf8');
    runSql(path('jobs.db'), dump);
    // The object that the record knows, as the first job of a new cluster.
    const [, created] = /"ref":"1\/1\.1@(\d+)"/.exec(dump);
    const [, namespace] = /INTO "store" VALUES\('([^']+)'/.exec(dump);
    const mark = commentOf({ space: spaceOf(namespace), submission: 1, attempt: 1, created });
    write('object.sh', script('until [ -e go ]; do sleep 0.3; done', 'echo running 1 >> runs; exit 3'));
    await succeeds(`sbatch --no-requeue -J running --comment=${mark} object.sh
      export DISPATCH_STORE=jobs.db; touch go
      dispatch supervise --until-settled --poll 500ms; dispatch wait running waiting`);
    expect(read('runs').trim().split('\n').sort()).toEqual(['running 1', 'running 2 own', 'waiting 1 own']);
  });

  test("a purged job keeps its exit code, nodes and times, and a person states a lost one's outcome", async (context) => {
    const { write, run, succeeds, supervise, cluster } = await userWithCluster(context, { nodes: 1 });
    write('seen.sh', script('exit 3'));
    write('unseen.sh', script('until [ -e go ]; do sleep 0.3; done'));
    await succeeds('dispatch submit seen.sh unseen.sh');
    const first = supervise();
    for (const event of [/ seen +settled/, /unseen +running/]) {
      await eventually(() => expect(first.output.stdout).toMatch(event));
    }
    first.child.kill('SIGTERM');
    await first.ended;
    await succeeds('touch go; while [ "$(squeue -h)" ]; do sleep 0.3; done');
    await cluster.purge();
    expect(await succeeds('dispatch status seen')).toMatch(/ended \(failed\) +n1 +0 +3 +20\S+Z +20\S+Z$/m);
    const second = supervise();
    await eventually(() => expect(second.output.stdout).toMatch(/unseen +escalation +lost/));
    expect(await succeeds('dispatch status unseen')).toMatch(/^to go on +dispatch conclude unseen succeeded\|failed/m);
    expect(await run('dispatch conclude seen succeeded')).toMatchObject(refusal(1, /final/));
    await succeeds('dispatch conclude unseen succeeded; dispatch wait unseen');
    expect(await second.ended).toMatchObject({ status: 0 });
  });

  test('a job is not run on another cluster, nor said to be stopped there', async (context) => {
    const { write, run, succeeds } = await userWithCluster(context, { nodes: 1 });
    write('at-home.sh', script('true'));
    await succeeds(`SLURM_CONF=${process.env.SLURM_CONF} dispatch submit at-home.sh`);
    const supervised = await run('dispatch supervise --until-settled');
    expect(supervised).toMatchObject({ status: 1, stdout: expect.stringMatching(/set-aside .*belongs to cluster/) });
    expect(await succeeds('dispatch status at-home')).toMatch(/^reason .*check SLURM_CONF/m);
    const cancelled = await run('dispatch cancel at-home');
    expect(cancelled).toMatchObject({
      ...refusal(1, /belongs to cluster/),
      stdout: expect.stringMatching(/not complete/),
    });
    expect(await succeeds('squeue -h -t all')).toBe('');
  });

  test("wait, logs and rerun know a job by its owner's name and by Slurm's id", async (context) => {
    const { write, run, start, succeeds, status, supervise } = userOn(context);
    const lines = [
      '#SBATCH -J known -o %x-%j.out -e %x-%8j.err',
      'echo "$DISPATCH_JOB $SLURM_JOB_NAME $DISPATCH_SUBMISSION $1"; echo complaint >&2',
      'until [ -e go ]; do sleep 0.3; done',
    ];
    write('train.sbatch', script(...lines, 'exit $CODE'));
    const submit = 'dispatch submit --resubmit-on failed --max-resubmits 1 train.sbatch';
    await succeeds(`CODE=3 ${submit} -- one`);
    expect(await run('dispatch logs known')).toMatchObject(refusal(1, /has not reached Slurm/));
    const [following, waiting] = [start('dispatch logs -f known'), start('dispatch wait known --json')];
    const supervisor = supervise('');
    await eventually(() => expect(following.output.stdout).toBe('known known 1 one\n'));
    await eventually(() => expect(supervisor.output.stdout).toMatch(/known +running/));
    expect(await run('dispatch rerun known')).toMatchObject(refusal(1, /has not settled.*dispatch supervise/));
    write('go', '');
    const { stdout, stderr } = await following.ended;
    expect([stdout, stderr.match(/^complaint$/gm).length]).toEqual(['known known 1 one\nknown known 2 one\n', 2]);
    expect(await waiting.ended).toMatchObject({
      status: 1,
      stdout: '{"job":"known","state":"failed","cause":"failed"}\n',
    });
    expect(await run(`${submit} -- one`)).toMatchObject(refusal(1, /has failed.*dispatch rerun known/));

    const logged = ['submitted', 'running', 'ended', 'resubmitting', 'outcome'].map((event) => `known  ${event}  .*`);
    await eventually(() => expect(supervisor.output.stdout).toMatch(new RegExp(logged.join(''), 's')));
    expect(supervisor.output.stdout).toMatch(/ended .*exit code 3.*\n.*resubmitting {2}submission 2, after failed/);

    const first = slurmIdOf(await status('known'));
    await eventually(() => succeeds(`CODE=0 dispatch rerun ${first}`));
    expect(await succeeds('dispatch wait known; dispatch logs known')).toBe(
      'known.run2  succeeded (completed)\nknown known 1 one\n',
    );
    expect(await succeeds(`${submit} -- one`)).toMatch(/^Job known has succeeded already/);
    expect([await status(first), await status('known.run1')]).toMatchObject([{ job: 'known' }, { job: 'known' }]);
    expect(await run('dispatch wait known known.run1')).toMatchObject(refusal(1, /did not succeed: known$/m));
    expect(await run('dispatch wait known nosuch')).toMatchObject(refusal(1, /no job nosuch/));

    await eventually(() => succeeds(`rm -f go; ${submit} --rerun -- two`));
    await eventually(async () => expect((await run('dispatch logs known')).stdout).toBe('known known 1 two\n'));
    const third = slurmIdOf(await status('known'));
    expect(await status(`${third} --object-only`)).toMatchObject({ job: 'known.run3', state: 'running' });
    expect(await succeeds('dispatch emergency-stop known')).toContain(`${third}/`);
  });

  test('a cancel of many jobs makes one scancel and a few listings, and goes on past a wrong name', async (context) => {
    const { write, read, run, succeeds, supervise } = userOn(context);
    const jobs = Array.from({ length: 30 }, (_, index) => `many-${index}`);
    for (const job of jobs) write(`${job}.sh`, script('#SBATCH --hold', 'true'));
    await succeeds('dispatch submit many-*.sh');
    const supervisor = supervise();
    const queue = async () => (await succeeds(`squeue -h -o %i -n ${jobs}`)).split('\n').filter(Boolean);
    await eventually(async () => {
      const listed = JSON.parse(await succeeds('dispatch list --json'));
      expect(listed.filter(({ submissions }) => submissions[0]?.executions[0]?.state === 'queued')).toHaveLength(30);
    });
    supervisor.child.kill('SIGTERM');
    await supervisor.ended;
    const ids = await queue();
    for (const name of ['squeue', 'scancel', 'scontrol']) {
      write(`counted/${name}`, `#!/bin/sh\necho ${name} >> ~/calls\nexec /usr/bin/${name} "$@"\n`);
    }
    const result = await run(`PATH=~/counted:$PATH dispatch cancel --json nosuch ${ids.join(' ')} many-0`);
    expect(result).toMatchObject(refusal(1, /no job nosuch\n$/));
    expect(result.stdout.match(/"committed":true.*"cleanupComplete":true/g)).toHaveLength(30);
    const calls = read('calls').trim().split('\n');
    expect(calls.filter((call) => call !== 'scontrol')).toEqual(['squeue', 'scancel', 'squeue']);
    expect(calls.length).toBeLessThan(6);
    expect(await queue()).toEqual([]);
  });
});
