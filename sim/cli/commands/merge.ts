import { existsSync } from 'node:fs';
import { printableLines } from '../../../src/cli/text.js';
import type { KeptFailure } from '../../campaign/keep.js';
import { mergeShards, readShard } from '../../campaign/merge.js';
import { type CampaignFlags, concludeCampaign } from '../campaign-report.js';

export function merge(flags: CampaignFlags & { readonly files: readonly string[] }): void {
  const merged = mergeShards(flags.files.map(readShard));
  const [failures, laterFailures] = [merged.failures.map(retold), merged.laterFailures.map(retold)];
  concludeCampaign(flags, { ...merged, failures, laterFailures });
}

/** A shard may have saved its story on another machine. Its words come from a file, and must not steer the terminal. */
function retold<Failure extends KeptFailure>(failure: Failure): Failure {
  const { report, scenario, story } = failure;
  const isElsewhere = scenario !== null && !existsSync(scenario);
  const inFull = isElsewhere ? `\n\nThis machine has no ${scenario}. Its text:\n\n${story?.trimEnd()}` : '';
  return { ...failure, report: printableLines(report + inFull) };
}
