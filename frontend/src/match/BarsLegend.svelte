<!-- @component The key to SessionBars, drawn by the same painter. -->
<script lang="ts">
  import { type Layout, type Span, spanNames } from './bars';
  import Canvas from './Canvas.svelte';
  import { paintBars } from './paint-bars';

  const markNames = { dropped: 'Drop', accepted: 'Let in', refused: 'Refused' };

  const entries: (Partial<Layout> & { name: string })[] = [
    ...Object.entries(spanNames).map(([kind, name]) => ({
      name,
      spans: [{ kind: kind as Span['kind'], start: 0, end: 2, lane: 0 }],
    })),
    ...Object.entries(markNames).map(([step, name]) => ({ name, marks: [{ step, at: 1, lane: 0 }] })),
  ];
</script>

<div class="legend small muted" aria-hidden="true">
  {#each entries as { name, spans = [], marks = [] } (name)}
    <div class="entry">
      <div class={['swatch', { mark: marks.length > 0, raised: marks[0]?.step === 'dropped' }]}>
        <Canvas
          label={name}
          paint={(surface) => paintBars(surface, { spans, marks, lanes: 1 }, { from: 0, to: 2, now: 3 })}
        />
      </div>
      {name}
    </div>
  {/each}
</div>

<style>
  .legend {
    display: flex;
    flex-wrap: wrap;
    gap: 0 var(--space-3);
    font-size: var(--text-xs);
  }

  .entry {
    display: flex;
    align-items: center;
    gap: 5px;
  }

  .swatch {
    width: 18px;
    height: 24px;
  }

  .mark {
    width: 12px;
  }

  .raised {
    translate: 0 8px;
  }
</style>
