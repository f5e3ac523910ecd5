// Makes long timeouts short, and collects garbage before they fire.
const { setTimeout, setInterval, AbortSignal, gc } = globalThis;
const timeout = AbortSignal.timeout.bind(AbortSignal);
const hurried = (ms) => (ms === 45_000 ? 500 : ms);

globalThis.setTimeout = (run, ms, ...rest) => setTimeout(run, hurried(ms), ...rest);
AbortSignal.timeout = (ms) => timeout(hurried(ms));
setInterval(gc, 100).unref();
