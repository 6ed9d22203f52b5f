import { existsSync } from 'node:fs';
import { printableLines } from '../../../src/text/printable.js';
import { UsageError } from '../../../src/text/program.js';
import type { KeptFailure } from '../../search/campaign/keep-failure.js';
import { mergeShards, readShard } from '../../search/campaign/merge.js';
import { writerOf } from '../../search/campaign/shard-files.js';
import { mergeChecks } from '../../search/check/merge.js';
import { type CampaignFlags, concludeCampaign } from '../campaign-report.js';
import { concludeCheck } from '../check-report.js';

type MergeFlags = CampaignFlags & { readonly files: readonly string[] };

export function merge(flags: MergeFlags): void {
  if (writerOf(flags.files[0] as string) === 'check') ofChecks(flags);
  else ofCampaigns(flags);
}

function ofChecks(flags: MergeFlags): void {
  if (flags.requireProbes) throw new UsageError('--require-probes is for the shards of fuzz, and these are of check');
  const merged = mergeChecks(flags.files);
  if (flags.probes && !merged.probes)
    throw new UsageError('these shards counted no probes; give --probes to each check');
  const [failures, worstCases] = [merged.failures.map(retold), merged.worstCases.map(retold)];
  concludeCheck(flags, { ...merged, failures, worstCases, witness: merged.witness && retold(merged.witness) });
}

function ofCampaigns(flags: MergeFlags): void {
  const merged = mergeShards(flags.files.map(readShard));
  const [failures, laterFailures] = [merged.failures.map(retold), merged.laterFailures.map(retold)];
  const results = merged.regressions?.results.map((story) => ({ ...story, report: printableLines(story.report) }));
  concludeCampaign(flags, {
    ...merged,
    failures,
    laterFailures,
    worstCases: merged.worstCases.map(retold),
    regressions: results && { results },
  });
}

/** A shard may have saved its story on another machine. Its words come from a file, and must not steer the terminal. */
function retold<Kept extends Pick<KeptFailure, 'report' | 'scenario' | 'story'>>(kept: Kept): Kept {
  const { report, scenario, story } = kept;
  const isElsewhere = scenario !== null && !existsSync(scenario);
  const inFull = isElsewhere ? `\n\nThis machine has no ${scenario}. Its text:\n\n${story?.trimEnd()}` : '';
  return { ...kept, report: printableLines(report + inFull) };
}
