// A task's model provider, as ARTEX meters it. The counts are made up: every answer "uses" the same amount.

/** `unmetered` answers, but reports no usage. */
export type ProviderState = 'up' | 'dead' | 'unmetered';

export class StandInProvider {
  state: ProviderState = 'up';
  calls = 0;
  meteredAnswers = 0;

  /** Returns whether the calls were answered. ARTEX counts a failed call too, with no tokens. */
  call(times = 1): boolean {
    this.calls += times;
    if (this.state === 'up') this.meteredAnswers += times;
    return this.state !== 'dead';
  }
}
