<script lang="ts">
  import { encode } from 'uqr';

  let { text, label }: { text: string; label: string } = $props();

  const code = $derived(encode(text, { border: 4 }));
  const path = $derived(
    code.data.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : ''))).join(''),
  );
</script>

<svg viewBox="0 0 {code.size} {code.size}" role="img" aria-label={label} shape-rendering="crispEdges">
  <path d={path} />
</svg>

<style>
  /* Black on white in either theme: not every camera reads an inverted code. */
  svg {
    align-self: center;
    width: 205px;
    border: 1px solid var(--border);
    border-radius: var(--radius-lg);
    background: white;
    fill: black;
  }
</style>
