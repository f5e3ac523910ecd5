import { expect, test } from 'vitest';
import { dropRepeatedPresses } from './presses';

/** Stands for a page that is all one button. */
class Button extends EventTarget {
  repeats = false;
  closest(selector: string) {
    return selector === '[data-repeats]' && !this.repeats ? null : this;
  }
}

test.each([
  { type: 'click', event: { detail: 1 }, acts: true },
  { type: 'click', event: { detail: 0 }, acts: true },
  { type: 'click', event: { detail: 2 }, acts: false },
  { type: 'click', event: { detail: 3 }, acts: false },
  { type: 'click', event: { detail: 2 }, repeats: true, acts: true },
  { type: 'keydown', event: { key: 'Enter', repeat: false }, acts: true },
  { type: 'keydown', event: { key: 'Enter', repeat: true }, acts: false },
  { type: 'keydown', event: { key: 'Tab', repeat: true }, acts: true },
])('$type with $event acts: $acts', ({ type, event, repeats = false, acts }) => {
  const button = Object.assign(new Button(), { repeats });
  let heard = false;
  dropRepeatedPresses(button);
  button.addEventListener(type, () => (heard = true));
  const allowed = button.dispatchEvent(Object.assign(new Event(type, { cancelable: true }), event));
  expect({ heard, allowed }).toEqual({ heard: acts, allowed: acts });
});
