import { type Duration, HOUR, type Instant } from '../../core/time.js';
import { type Client, stdoutOf } from './client.js';
import { Rounds } from './rounds.js';
import { parseSite, type Site } from './site.js';

const SHELF_LIFE: Duration = HOUR;

/** Reads the cluster's settings when they are first needed, and again once an hour. */
export class SiteReader {
  private reading: { readonly site: Site; readonly elapsed: Duration } | undefined;
  private readonly rounds: Rounds<undefined, Site>;

  constructor(
    private readonly client: Client,
    /** How far the clocks of the supervisor and the controller may differ. */
    private readonly skew: Duration,
  ) {
    this.rounds = new Rounds(
      () => this.ask(),
      () => 0,
      client.runtime,
    );
  }

  /** As last read. */
  get last(): Site | undefined {
    return this.reading?.site;
  }

  async read(signal?: AbortSignal): Promise<Site> {
    return this.fresh() ?? this.rounds.join(undefined, signal);
  }

  /** The controller's clock shows this or later. */
  async clusterTime(signal?: AbortSignal): Promise<Instant> {
    const { readAt } = await this.read(signal);
    const { runtime } = this.client;
    if (readAt === undefined || !this.reading) return runtime.now() - this.skew;
    return readAt + (runtime.elapsed() - this.reading.elapsed);
  }

  private fresh(): Site | undefined {
    const { reading } = this;
    return reading && this.client.runtime.elapsed() - reading.elapsed < SHELF_LIFE ? reading.site : undefined;
  }

  private async ask(): Promise<Site> {
    const { client } = this;
    const fresh = this.fresh();
    if (fresh) return fresh;
    const config = stdoutOf('scontrol', await client.run({ program: 'scontrol', arguments: ['show', 'config'] }));
    const site = parseSite(config, client.environment.SLURM_JWT !== undefined);
    this.reading = { site, elapsed: client.runtime.elapsed() };
    return site;
  }
}
