import type { CommandLine, CommandOutput } from '../../../src/adapters/slurm/index.js';
import type { JobId } from '../../../src/core/objects.js';
import type { Landing } from '../stack/stack.js';
import { control, idsIn, scancel } from './changes.js';
import { configText } from './config.js';
import type { Controller } from './controller.js';
import { inspectEnvironment } from './inspection.js';
import { sacct, squeue } from './listings.js';
import { type Request, readSbatch, sbatch, UNHEARD } from './sbatch.js';
import { wordingOf } from './sites.js';
import { testOnly } from './test-only.js';
import { failed, Objection, printed, TIMED_OUT } from './text.js';

/** What a client, or a site's wrapper round it, may give in place of an answer. */
type Garble = (answer: CommandOutput) => CommandOutput;

const silently: Garble = () => ({ ...printed(), status: 1 });
const cutShort: Garble = ({ stdout }) => printed(stdout.slice(0, -4) || '1');
const withBanner: Garble = ({ stdout }) => printed(`The queue is long today\n${stdout}`);
const OF_LISTINGS = [cutShort, silently];

/** A command line as the controller meets it. */
export interface SlurmRequest {
  readonly lists?: readonly JobId[];
  readonly changes?: readonly JobId[];
  readonly submit?: Request;
  /** What the client says when no reply comes. */
  readonly onTimeout: CommandOutput;
  /** Throws `Objection`. */
  serve(landing: Landing): CommandOutput;
}

export interface Sender {
  readonly controller: Controller;
  readonly files: ReadonlyMap<string, string>;
  /** It reaches another cluster, which has no jobs. */
  readonly isElsewhere: boolean;
}

/** Throws `Objection` for a line that is not simulated, or that must not be sent. */
export function requestFor(line: CommandLine, { controller, files, isElsewhere }: Sender): SlurmRequest {
  const { program, arguments: words } = line;
  const reading = (who: string, read: () => CommandOutput, garbles: readonly Garble[] = []): SlurmRequest => ({
    onTimeout: failed(`${who} error: ${TIMED_OUT}`),
    serve({ refusal }) {
      if (!refusal) return read();
      const garble = garbles[(Number(controller.site.wording) + controller.refusals++) % (garbles.length + 1)];
      return garble ? garble(read()) : failed(`${who} error: Protocol authentication error`);
    },
  });
  if (program !== 'sbatch') inspectEnvironment(line);
  if (program === 'sacct')
    return reading('sacct:', () => (isElsewhere ? printed() : sacct(line, controller)), OF_LISTINGS);
  if (program === 'squeue') {
    const names = words
      .find((word) => word.startsWith('--name='))
      ?.slice(7)
      .split(',');
    const isForOne = words.some((word) => word.startsWith('--jobs='));
    const lists = controller.cluster.jobs.filter((job) => names?.includes(job) ?? !isForOne);
    return {
      lists,
      ...reading('slurm_load_jobs', () => squeue(line, isElsewhere ? [] : controller.entries, controller), [
        ...OF_LISTINGS,
        withBanner,
      ]),
    };
  }
  const said = words.join(' ');
  if (said === 'show config')
    return reading('slurm_load_ctl_conf', () => printed(configText(controller, isElsewhere)), [
      () => printed(),
      silently,
    ]);
  if (said === '--all --oneliner show node')
    return reading('slurm_load_node', () =>
      controller.site.hidden === 'nodes'
        ? failed('slurm_load_node error: Access/permission denied')
        : printed(controller.nodes.text),
    );
  if (isElsewhere) throw new Objection(`${program} ${said} was sent to a cluster that is not the job's`);
  if (words[0] === '--test-only') return reading('sbatch:', () => testOnly(line));
  if (program === 'sbatch') {
    const submit = readSbatch(line, files);
    const onTimeout = wordingOf(controller.site, UNHEARD, submit.attempt - 1);
    return { changes: [submit.job], submit, onTimeout, serve: (landing) => sbatch(submit, controller, landing) };
  }
  const ids = idsIn(line);
  const changes = [...new Set(ids.flatMap((id) => controller.withId(id)?.job ?? []))];
  if (program === 'scancel') {
    const onTimeout = failed(`scancel: error: Kill job error on job id ${ids[0]}: ${TIMED_OUT}`, 140);
    return { changes, onTimeout, serve: (landing) => scancel(line, controller, landing) };
  }
  const onTimeout = failed(`Unexpected message received for job ${ids[0]}`);
  return { changes, onTimeout, serve: (landing) => control(line, controller, landing) };
}
