import { untrack } from 'svelte';
import { access } from '../../api/access.svelte';
import { api, body, type Schemas } from '../../api/client';
import { type Load, load } from '../../api/load.svelte';
import { route } from '../../shell/route.svelte';
import { type Draft, draft } from '../../ui/draft.svelte';

export type Run = Schemas['LabRun'] & { withoutBugs: boolean };
export type Variation = Schemas['LabVariation'];

/** Where a scenario comes from. A case has an id, and a saved one an etag too. */
export interface Original {
  yaml: string;
  id?: string;
  etag?: string;
}

const typingPauseMs = 400;

/**
 * A scenario being worked on. Its text is the only state: the editor, the what-if fields and a sweep's cells
 * all change the text, and the run follows it.
 */
export class Bench {
  readonly run: Load<Run>;
  /** Whether the planted bugs are switched off. The scenario itself keeps them. */
  readonly withoutBugs = $derived(route.param('bugs') === 'off');
  readonly text: string;
  /** Whether a what-if is on its way into the text. */
  varying = $state(false);

  readonly #original: () => Original;
  /** It holds the etag that it started from, so that a save cannot overwrite a later one unseen. */
  readonly #edit: Draft<{ text: string; etag?: string } | undefined>;
  /** The text before each change that was not typed. */
  #earlier = $state<string[]>([]);
  #typing = false;
  #variations: Promise<unknown> = Promise.resolve();
  /** The run that came with the last what-if's text, which need not be made twice. */
  #varied: Run | undefined;

  /** `name` tells this scenario's draft from any other's. */
  constructor(name: string, original: () => Original) {
    this.#original = original;
    this.#edit = draft(`scenario ${name}`, undefined, { everySource: true });
    this.text = $derived(this.#edit.value?.text ?? original().yaml);
    this.run = load((signal) => this.#runText(this.text, this.withoutBugs, signal), { keep: true });
  }

  get isEdited(): boolean {
    return this.text !== this.#original().yaml;
  }

  /** The line that the run's error names, if it names one. */
  get badLine(): number | undefined {
    return Number(/^line (\d+)/i.exec(this.run.error?.message ?? '')?.[1]) || undefined;
  }

  get canUndo(): boolean {
    return this.#earlier.length > 0;
  }

  /** The etag of the saved case as it was when the text began to differ from it. */
  get etag(): string | undefined {
    return this.#edit.value?.etag ?? this.#original().etag;
  }

  type(text: string) {
    this.#earlier = [];
    this.#set(text);
    this.#typing = true;
  }

  /** Writes a what-if into the text, after any that were asked for before it. */
  vary(variation: Variation): Promise<void> {
    const done = this.#variations.then(async () => {
      this.varying = true;
      try {
        this.#varied = await runScenario(this.text, this.withoutBugs, variation);
        this.#replace(this.#varied.yaml);
      } finally {
        this.varying = false;
      }
    });
    this.#variations = done.catch(() => undefined);
    return done;
  }

  /** The text, once every what-if is in it. Pressing a button enters the field that had the focus. */
  async settled(): Promise<string> {
    await this.#variations;
    return this.text;
  }

  undo() {
    this.#set(this.#earlier.pop() ?? this.text);
  }

  reset() {
    this.#replace(this.#original().yaml);
  }

  /** Notes that a text was saved over the original. What has been typed since stays a draft. */
  savedOver(text: string, etag: string) {
    this.#edit.value = this.text === text ? undefined : { text: this.text, etag };
  }

  /** For when the text has become a case of its own, or its case is deleted. */
  dropDraft() {
    this.#edit.clear();
  }

  #replace(text: string) {
    if (text !== this.text) this.#earlier.push(this.text);
    this.#set(text);
  }

  #set(text: string) {
    this.#typing = false;
    this.#edit.value = text === this.#original().yaml ? undefined : { text, etag: this.etag };
  }

  async #runText(text: string, withoutBugs: boolean, signal: AbortSignal): Promise<Run> {
    if (this.#varied?.yaml === text && this.#varied.withoutBugs === withoutBugs) return this.#varied;
    const { id } = untrack(this.#original);
    if (id && !access.can('test')) {
      const params = { path: { id }, query: { without_bugs: withoutBugs } };
      return { ...(await body(api.GET('/api/v1/lab/cases/{id}/run', { params, signal }))), withoutBugs };
    }
    if (this.#typing) await new Promise((resume) => setTimeout(resume, typingPauseMs));
    signal.throwIfAborted();
    return runScenario(text, withoutBugs, undefined, signal);
  }
}

async function runScenario(yaml: string, withoutBugs: boolean, variation?: Variation, signal?: AbortSignal) {
  const request = { yaml, variation, without_bugs: withoutBugs };
  return { ...(await body(api.POST('/api/v1/lab/runs', { body: request, signal }))), withoutBugs };
}
