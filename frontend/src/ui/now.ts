import { createSubscriber } from 'svelte/reactivity';

const everySecond = createSubscriber((update) => {
  const timer = setInterval(update, 1000);
  return () => clearInterval(timer);
});

/** Unix milliseconds. Whatever reads it is run again each second. */
export function now(): number {
  everySecond();
  return Date.now();
}
