import { access } from '../api/access.svelte';
import { sources } from '../shell/sources.svelte';

export interface Draft<Value> {
  /** Assign to it, bind to it or change a part of it. It must be something that JSON can hold. */
  value: Value;
  /** Goes back to the initial value. Call it once the draft is saved or discarded. */
  readonly clear: () => void;
}

/**
 * State that survives a reload and a visit to another screen, for this tab, person and source.
 * With `everySource`, it is one draft whichever source is selected.
 * Call it as a component is set up. If `name` holds an id, put the component in a {#key} of that id.
 */
export function draft<Value>(name: string, initial: Value, { everySource = false } = {}): Draft<Value> {
  const key = JSON.stringify(['rejoin.draft', access.me?.name, everySource ? '' : sources.name, name]);
  // The wrapper lets a value be undefined.
  const write = (value: Value) => JSON.stringify({ value });
  const read = (text: string) => (JSON.parse(text) as { value: Value }).value;
  const blank = write(initial);

  let value = $state(read(sessionStorage.getItem(key) ?? blank));

  function store() {
    const text = write(value);
    sessionStorage.removeItem(key);
    try {
      if (text !== blank) sessionStorage.setItem(key, text);
    } catch {
      // The browser's storage is full. The draft still lasts as long as its screen.
    }
  }

  // An assignment is stored at once, as its component may be gone before an effect runs.
  function set(next: Value) {
    value = next;
    store();
  }
  $effect(store);

  return {
    get value() {
      return value;
    },
    set value(next) {
      set(next);
    },
    clear: () => set(read(blank)),
  };
}
