/** Something a person sets off, with the state its button and form need. */
export class Action<Args extends unknown[] = []> {
  busy = $state(false);
  error = $state.raw<Error>();

  #work: (...args: Args) => Promise<unknown>;
  #onerror: ((error: Error) => void) | undefined;

  /** Show `error` beside the control, or pass toastError as `onerror`. */
  constructor(work: (...args: Args) => Promise<unknown>, onerror?: (error: Error) => void) {
    this.#work = work;
    this.#onerror = onerror;
  }

  /** Does the work unless it is under way already. It never rejects. */
  run = async (...args: Args): Promise<void> => {
    if (this.busy) return;
    this.busy = true;
    this.error = undefined;
    try {
      await this.#work(...args);
    } catch (error) {
      this.error = error as Error;
      this.#onerror?.(this.error);
    } finally {
      this.busy = false;
    }
  };
}
