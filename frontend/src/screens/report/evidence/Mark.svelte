<!-- @component A stretch of a lane or, with no `to`, a moment in it. -->
<script lang="ts">
  import type { Tone } from '../../../ui/tone';
  import type { Axis } from './axis';

  interface Props {
    axis: Axis;
    from: number;
    to?: number;
    tone: Tone;
    look?: 'solid' | 'thin' | 'striped' | 'dashed';
    /** Written inside the stretch when it fits, and always on hover. */
    label?: string;
  }

  let { axis, from, to, tone, look = 'solid', label }: Props = $props();

  const left = $derived(axis.percent(from));
</script>

{#if to === undefined}
  <span
    class={['moment', { beyond: !axis.includes(from) }]}
    data-tone={tone}
    title={label}
    style:left="{left}%"
  ></span>
{:else if to >= axis.from && from <= axis.to}
  <span
    class={['stretch', look, { earlier: from < axis.from, later: to > axis.to }]}
    data-tone={tone}
    title={label}
    style:left="{left}%"
    style:width="{axis.percent(to) - left}%"
  >
    {#if label && look !== 'thin'}<span>{label}</span>{/if}
  </span>
{/if}

<style>
  .moment,
  .stretch {
    position: absolute;
    top: 50%;
    translate: 0 -50%;
  }

  .moment {
    width: 9px;
    height: 9px;
    margin-left: -4px;
    border-radius: 50%;
    background: var(--tone-mark);
    box-shadow: 0 0 0 1.5px var(--surface);
  }

  .beyond {
    border: 1.5px solid var(--tone-mark);
    background: var(--surface);
  }

  /* A label too wide for the stretch wraps to a second line, out of sight. */
  .stretch {
    display: flex;
    flex-wrap: wrap;
    height: 18px;
    overflow: hidden;
    border: 1px solid var(--tone-mark);
    border-radius: 4px;
    background: var(--tone-soft);
    color: var(--tone);
    font-size: var(--text-xs);
    line-height: 16px;
    white-space: nowrap;
  }

  .stretch::before {
    content: '';
    width: 5px;
    height: 100%;
  }

  .thin {
    height: 7px;
    background: var(--tone-mark);
  }

  .striped {
    background-image: repeating-linear-gradient(
      135deg,
      transparent 0 4px,
      color-mix(in srgb, var(--tone-mark) 22%, transparent) 4px 7px
    );
  }

  .dashed {
    border-style: dashed;
  }

  .earlier {
    border-left: 0;
    border-top-left-radius: 0;
    border-bottom-left-radius: 0;
  }

  .later {
    border-right: 0;
    border-top-right-radius: 0;
    border-bottom-right-radius: 0;
  }
</style>
