import { faultIn } from '../../../src/adapters/slurm/faults.js';
import { Settings } from '../../../src/adapters/slurm/settings.js';
import type { Source } from '../../../src/cli/submit/draft.js';
import { asksForRequeue, withRequeueRules } from '../../../src/cli/submit/plan.js';
import { type Duration, MINUTE } from '../../../src/core/time.js';
import { InputError } from '../../../src/text/error.js';
import { type ForecastJob, MOST_FORECAST_NODES } from '../../story/forecast-plan.js';

/** A job so far. Each doubt is about one of its keys, and ends if that key is given. */
export interface JobDraft {
  readonly job: Partial<ForecastJob>;
  readonly doubts: Readonly<Partial<Record<keyof ForecastJob, string>>>;
  readonly ignored: readonly string[];
}

const TAKEN = ['time', 'nodes', 'requeue', 'no-requeue'];

/** What `dispatch` and Slurm would make of a job file's script and options. */
export function jobOnSlurm({ spec, work, locate }: Source): JobDraft {
  const settings = new Settings(work);
  const read = <Value>(name: string, parse: (text: string) => Value | undefined, forms: string) => {
    const setting = settings.last(name);
    const value = setting && parse(setting.value ?? '');
    if (setting && value === undefined) throw new InputError([locate(faultIn(setting, `it takes ${forms}`))]);
    return value;
  };
  const timeLimit = read('time', timeOf, 'minutes, m:s, h:m:s, d-h, d-h:m or d-h:m:s');
  const range = read('nodes', nodesOf, `a count or a range, as in 4 or 2-4, up to ${MOST_FORECAST_NODES}`);
  const { id: _id, name: _name, supersedes: _supersedes, rules, checkpoint = 'shared', ...policy } = spec;
  const requeues = rules?.length !== 0 && asksForRequeue(settings);
  const doubts = {
    ...(timeLimit === undefined && {
      timeLimit: "the job has no --time, so it is given no time limit; put the partition's in job.timeLimit",
    }),
    ...(range === undefined && { nodes: 'the job has no --nodes, so it is given one; if it gets more, see job.nodes' }),
    ...(range && range.least < range.most && { nodes: `of its range of nodes, the job is given all ${range.most}` }),
  };
  const others = settings.all.filter(({ name }) => !TAKEN.includes(name));
  return {
    job: {
      ...{ ...policy, checkpoint, rules: requeues ? withRequeueRules(rules) : rules },
      ...{ nodes: range?.most, timeLimit: timeLimit || undefined },
    },
    doubts,
    ignored: [...new Set(others.map(({ name, words }) => (/^\w/.test(name) ? `--${name}` : words.join(' '))))],
  };
}

/** Slurm rounds up to whole minutes. No limit is 0. */
function timeOf(text: string): Duration | undefined {
  if (/^(-1|infinite|unlimited)$/i.test(text)) return 0;
  const [, days, clock] = /^(?:(\d+)-)?(\d+(?::\d+){0,2})$/.exec(text) ?? [];
  if (clock === undefined) return undefined;
  const parts = clock.split(':').map(Number);
  const [hours = 0, minutes = 0, seconds = 0] = days === undefined && parts.length < 3 ? [0, ...parts] : parts;
  return ((Number(days ?? 0) * 24 + hours) * 60 + minutes + Math.ceil(seconds / 60)) * MINUTE;
}

function nodesOf(text: string): { least: number; most: number } | undefined {
  if (!/^\d+[km]?(-\d+[km]?)?$/i.test(text)) return undefined;
  const scale = (count: string) => (/k/i.test(count) ? 1024 : /m/i.test(count) ? 1024 ** 2 : 1);
  const [least = 0, most = least] = text.split('-').map((count) => Number.parseInt(count, 10) * scale(count));
  return most >= Math.max(1, least) && most <= MOST_FORECAST_NODES ? { least, most } : undefined;
}
