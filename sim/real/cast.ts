import { CancelStopError } from '../../src/errors.js';
import { type Next, next } from '../../src/next/next.js';
import { Operator, Stopper } from '../../src/operate/operator.js';
import type { CancelReceipt, StopReceipt } from '../../src/operate/receipt.js';
import { Supervisor } from '../../src/supervise/supervisor.js';
import type { Instant } from '../../src/time.js';
import type { PersonsStep, SupervisorStep } from '../scenario/scenario.js';
import { JOB_ID } from '../world/create.js';
import { NEVER } from '../world/true-object.js';
import { type Company, Player } from './player.js';

export type StagedOperation = Exclude<PersonsStep, { kind: 'submit' }>;

/** The story's supervisors and people. */
export class Cast {
  /** The wake that `next` last asked for, on the story's clock. */
  wake: Instant = NEVER;
  receipt: CancelReceipt | StopReceipt | undefined;
  private readonly supervisors: Player[] = [];
  private readonly people: Player[] = [];

  constructor(private readonly company: Company) {}

  /** Starts each supervisor that is down. */
  async startAll(): Promise<void> {
    for (let index = 0; index < this.company.settings.supervisors; index++) {
      if (this.supervisors[index]?.isDown ?? true) await this.startSupervisor(index);
    }
  }

  crashAll(): void {
    for (const player of [...this.supervisors, ...this.people]) player.crash();
  }

  /** Throws what a supervisor threw, unless it was made to crash. */
  check(): void {
    for (const { ending, isDown } of this.supervisors)
      if (ending?.status === 'rejected' && !isDown) throw ending.reason;
  }

  /** Returns why it is not possible, if it is not. */
  async disturb(step: SupervisorStep): Promise<string | undefined> {
    const { timeline } = this.company.stage;
    const index = (step.supervisor ?? 1) - 1;
    const player = this.supervisors[index];
    if (!player) return 'there is no such supervisor';
    if (player.isDown !== (step.kind === 'restart')) return `that supervisor is ${player.isDown ? 'down' : 'not down'}`;
    if (step.kind === 'restart') await this.startSupervisor(index);
    else if (step.kind === 'pause') player.pausedUntil = Math.max(player.pausedUntil, timeline.now + step.for);
    else {
      player.crash();
      const run = () => (this.supervisors[index] === player ? this.startSupervisor(index) : undefined);
      if (step.for !== undefined) timeline.add({ at: timeline.now + step.for, run });
    }
    return undefined;
  }

  async addPerson(step: StagedOperation): Promise<Player> {
    const person = new Player(this.company, this.company.settings.personSkew, () => NEVER);
    this.people.push(person);
    await person.begin(async (signal) => {
      const options = { ...step, by: 'person', signal };
      if (step.kind === 'emergency-stop') this.receipt = await new Stopper(person.ports).emergencyStop(JOB_ID, options);
      else
        this.receipt = (await new Operator(person.ports)[step.kind](JOB_ID, options).catch(receiptOf)) ?? this.receipt;
    });
    return person;
  }

  private async startSupervisor(index: number): Promise<void> {
    const { settings, stage } = this.company;
    const { timeline } = stage;
    const name = `supervisor ${index + 1}`;
    const skew = settings.skew[index] ?? 0;
    const { poll } = settings;
    const watchedNext: Next = (job, discovery, now) => {
      const steps = next(job, discovery, now);
      const last = steps.at(-1);
      // Nothing comes of asking for ever whether a process has ceased.
      const isFutile = job.recoveryHold?.awaitsCessation && job.recoveryHold.until < now;
      this.wake = last?.kind === 'wait' && last.wake > now && !isFutile ? last.wake - skew : NEVER;
      return steps;
    };
    const wakesAt = () => Math.min(timeline.now + poll, this.wake > timeline.now ? this.wake : NEVER);
    const player = new Player(this.company, skew, wakesAt);
    const { lease } = settings;
    const supervisor = new Supervisor({ ...player.ports, name, poll, lease, next: watchedNext });
    this.supervisors[index] = player;
    timeline.stir();
    await player.begin((signal) => supervisor.serve(JOB_ID, { signal }));
  }
}

function receiptOf(error: unknown): CancelReceipt {
  if (error instanceof CancelStopError) return error.receipt;
  throw error;
}
