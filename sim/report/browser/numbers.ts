import type { PageData } from '../page/data.js';

/** The numbers that `--verbose` gives the events, and the addresses made of them. An interlude has its failure's. */
export class Numbers {
  /** For an interlude, that of the event before it. */
  private readonly numbers: Int32Array;
  private readonly noun: string;

  constructor(private readonly data: PageData) {
    let number = data.firstNumber - 1;
    this.numbers = Int32Array.from(data.events, ({ kind }) => (kind === 'interlude' ? number : ++number));
    this.noun = data.knowsTruth ? 'event' : 'fact';
  }

  get last(): number {
    return this.numbers.at(-1) as number;
  }

  /** As in `#57`, or nothing. */
  labelOf(event: number): string {
    return this.data.events[event]?.kind === 'interlude' ? '' : `#${this.numbers[event]}`;
  }

  titleOf(event: number): string {
    const number = this.numbers[event] as number;
    if (number < this.data.firstNumber) return `before the first ${this.noun}`;
    return `${this.labelOf(event) ? '' : 'after '}${this.noun} #${number}`;
  }

  addressOf(event: number): string {
    return this.labelOf(event) || `#failure-${this.data.marks.indexOf(event) + 1}`;
  }

  /** The event that an address names, or else a sentence that says why it names none. */
  eventAt(address: string): number | string {
    const { marks, firstNumber } = this.data;
    const [, isFailure, digits] = /^#(failure-)?(\d+)$/.exec(address) ?? [];
    const number = Number(digits);
    const event = isFailure ? (marks[number - 1] ?? -1) : number < firstNumber ? -1 : this.numbers.indexOf(number);
    if (event >= 0) return event;
    const range = this.last < firstNumber ? 'It has none.' : `Its ${this.noun}s are #${firstNumber} to #${this.last}.`;
    return `This page has no ${isFailure ? 'row for' : this.noun} ${address}. ${range}`;
  }
}
