import { MediaQuery } from 'svelte/reactivity';

export type ThemeChoice = 'system' | 'light' | 'dark';

const storageKey = 'rejoin.theme';

class Theme {
  #choice = $state((localStorage.getItem(storageKey) ?? 'system') as ThemeChoice);
  #systemIsDark = new MediaQuery('prefers-color-scheme: dark');

  get choice(): ThemeChoice {
    return this.#choice;
  }

  set choice(choice: ThemeChoice) {
    this.#choice = choice;
    localStorage.setItem(storageKey, choice);
  }

  get current(): 'light' | 'dark' {
    if (this.#choice !== 'system') return this.#choice;
    return this.#systemIsDark.current ? 'dark' : 'light';
  }
}

export const theme = new Theme();

/** The present value of a token such as `--mark-bad`, for a canvas, which cannot read var(). */
export function token(name: `--${string}`): string {
  return getComputedStyle(document.documentElement).getPropertyValue(name);
}
