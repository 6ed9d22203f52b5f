import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { accessing } from '../../../src/text/files.js';
import { printJsonSchema, SCHEMA_FILE } from './schema.js';

const STARTER = `# yaml-language-server: $schema=./${SCHEMA_FILE}
# The line above gives an editor completion and help for every word in this file.
# Run the story with: dispatch-sim run <this file>
name: A preempted job runs again, though the reply to its submit is lost

# The job is submitted at time zero.
job:
  runs: 1h
  rules:
    - { on: preempted, do: resubmit, times: 2 }

# The cluster, and who supervises the job.
world:
  supervisors: 1
  queueWait: 1m

# Nothing moves until a step lets it. Every invariant is checked after every event.
steps:
  - until: { state: running }
  - wait: 10m
  # A fault is armed, and waits for the next request that matches.
  - fault: { call: start, is: reply-lost }
  - end: preempted
  - until: { submissions: 2 }
  - expect: { state: recovering }
  # Try more here: cancel, crash, lose-node, or outage: { of: scheduler, for: 5m }.

# After the last step the world runs on until it is idle, and then this is checked.
# Change a number to see what a failure looks like.
expect: { state: succeeded, submissions: 2, executions: 2, settled: true }
`;

export interface Starter {
  readonly scenario: string;
  readonly schema: string;
  /** False when the folder had the scenario already, which is then left as it is. */
  readonly created: boolean;
}

/** The schema is ours, and is written afresh so that it keeps up with the format. */
export function writeStarter(folder: string): Starter {
  const scenario = join(folder, 'starter.yaml');
  const schema = join(folder, SCHEMA_FILE);
  accessing(folder, () => mkdirSync(folder, { recursive: true }));
  const created = !existsSync(scenario);
  if (created) accessing(scenario, () => writeFileSync(scenario, STARTER, { flag: 'wx' }));
  accessing(schema, () => writeFileSync(schema, printJsonSchema()));
  return { scenario, schema, created };
}
