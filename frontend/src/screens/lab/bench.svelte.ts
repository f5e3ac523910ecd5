import { api, body, type Schemas } from '../../api/client';
import { type Load, load } from '../../api/load.svelte';
import { route } from '../../shell/route.svelte';
import { durations } from '../policy/changes';

export type Run = Schemas['LabRun'];
export type Variation = Schemas['LabVariation'];

export const whileAway = [
  { value: 'shielded', label: 'Shielded' },
  { value: 'vulnerable', label: 'Vulnerable' },
] as const;

/** A variation as the address's parameters. Whatever it leaves alone is cleared. */
export function paramsOf({ gap_ms, policy }: Variation) {
  return {
    gap_ms,
    ...Object.fromEntries(durations.map(({ field }) => [field, policy?.[field]])),
    while_away: policy?.while_away,
    at: undefined,
  };
}

function variationInAddress(): Variation {
  const ms = (name: string) => Number(route.param(name)) || undefined;
  return {
    gap_ms: ms('gap_ms'),
    policy: {
      ...Object.fromEntries(durations.map(({ field }) => [field, ms(field)])),
      while_away: whileAway.find(({ value }) => value === route.param('while_away'))?.value,
    },
  };
}

/** A scenario being worked on. It runs again when it is submitted, and when the address varies it. */
export class Bench {
  /** What the editor holds. */
  draft = $state('');
  /** The text that was last run. */
  submitted = $state('');
  readonly run: Load<Run>;

  // As text, so that a change to another parameter of the address does not cause a run.
  readonly #variation = $derived(JSON.stringify(variationInAddress()));
  readonly variation = $derived(JSON.parse(this.#variation) as Variation);
  readonly isVaried = $derived(Object.values(paramsOf(this.variation)).some(Boolean));

  /** Whether the planted bugs are switched off. The scenario itself keeps them. */
  readonly withoutBugs = $derived(route.param('bugs') === 'off');

  constructor(yaml: string) {
    this.draft = this.submitted = yaml;
    this.run = load(
      (signal) => {
        const variation = this.isVaried ? this.variation : undefined;
        const request = { yaml: this.submitted, variation, without_bugs: this.withoutBugs };
        return body(api.POST('/api/v1/lab/runs', { body: request, signal }));
      },
      { keep: true },
    );
  }

  /** The scenario to save, play or download: edits not yet run, or else what is on show. */
  get yaml(): string {
    const showsVariation = this.isVaried && this.draft === this.submitted && !this.run.error;
    return (showsVariation ? this.run.data?.yaml : undefined) ?? this.draft;
  }

  vary(variation: Variation) {
    route.go(route.with(paramsOf(variation)));
  }

  /** Runs the draft as it is written, with no variation. */
  submit() {
    this.submitted = this.draft;
    route.set(paramsOf({}));
    this.run.reload();
  }
}
