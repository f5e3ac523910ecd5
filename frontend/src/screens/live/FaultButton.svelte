<!-- @component A button that drops someone, what it does, and its result. -->
<script lang="ts">
  import { access } from '../../api/access.svelte';
  import Button from '../../ui/Button.svelte';
  import FaultResult from './FaultResult.svelte';
  import type { FaultRuns } from './faultRuns.svelte';

  interface Props {
    name: string;
    description: string;
    runs: FaultRuns;
    /** Puts the description under the button rather than beside it. */
    stacked?: boolean;
    onclick: (event: MouseEvent & { currentTarget: HTMLButtonElement }) => unknown;
  }

  let { name, description, runs, stacked = false, onclick }: Props = $props();

  function press(event: Parameters<typeof onclick>[0]) {
    event.currentTarget.scrollIntoView({ block: 'nearest', behavior: 'smooth' });
    onclick(event);
  }
</script>

<li>
  <div class={['offer', { stacked }]}>
    <Button denied={access.denied('test')} onclick={press}>{name}</Button>
    <p class="small muted">{description}</p>
  </div>

  <FaultResult {runs} button={name} />
</li>

<style>
  li {
    display: grid;
    gap: var(--space-2);
  }

  .offer {
    display: grid;
    grid-template-columns: 136px 1fr;
    align-items: center;
    gap: var(--space-1) 10px;
  }

  /* Room for the result, when a press scrolls the button into view. */
  .offer :global(button) {
    scroll-margin-bottom: 150px;
  }

  .stacked {
    grid-template-columns: 1fr;
    justify-items: start;
  }

  p {
    line-height: 1.35;
  }
</style>
