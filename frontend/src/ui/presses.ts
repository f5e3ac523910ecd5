const pressable = 'button, a[href], input:is([type=checkbox], [type=submit])';

/**
 * Makes one press one action, by dropping the second click of a double click and the repeats of a held Enter.
 * The second click is dropped even on another control, since the first may have put that one under the pointer.
 * Controls that are meant to be pressed in quick succession opt out with `data-repeats`, on them or around them.
 */
export function dropRepeatedPresses(page: EventTarget) {
  function drop(event: Event, controls: string) {
    const control = (event.target as Element).closest(controls);
    if (!control || control.closest('[data-repeats]')) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  function onclick(event: Event) {
    if ((event as MouseEvent).detail > 1) drop(event, pressable);
  }

  // Enter in a field presses its form's button. The space bar presses only when it is let go.
  function onkeydown(event: Event) {
    const { key, repeat } = event as KeyboardEvent;
    if (repeat && key === 'Enter') drop(event, `${pressable}, input`);
  }

  page.addEventListener('click', onclick, { capture: true });
  page.addEventListener('keydown', onkeydown, { capture: true });
}
