<!-- @component A button that drops someone, what it does, and its result. -->
<script lang="ts">
  import { access } from '../../api/access.svelte';
  import { Action } from '../../api/action.svelte';
  import Button from '../../ui/Button.svelte';
  import ErrorState from '../../ui/ErrorState.svelte';
  import FaultResult from './FaultResult.svelte';
  import type { FaultRequest, Injected, Injections } from './injections.svelte';

  interface Props {
    name: string;
    description: string;
    injections: Injections;
    /** What to ask for. It throws if the form cannot say. */
    request: () => FaultRequest;
    /** Whether a fault came from this button. */
    owns: (fault: Injected) => boolean;
    /** Puts the description under the button rather than beside it. */
    stacked?: boolean;
  }

  let { name, description, injections, request, owns, stacked = false }: Props = $props();

  const injecting = new Action(() => injections.inject(request()));

  function press(event: MouseEvent & { currentTarget: HTMLButtonElement }) {
    event.currentTarget.scrollIntoView({ block: 'nearest', behavior: 'smooth' });
    void injecting.run();
  }
</script>

<li>
  <div class={['offer', { stacked }]}>
    <Button denied={access.denied('test')} busy={injecting.busy} onclick={press}>{name}</Button>
    <p class="small muted">{description}</p>
  </div>

  {#if injecting.error}<ErrorState error={injecting.error} />{/if}
  {#each injections.shown(owns) as fault (fault.fault_id)}
    <FaultResult {fault} {injections} />
  {/each}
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
    scroll-margin-bottom: 180px;
  }

  .stacked {
    grid-template-columns: 1fr;
    justify-items: start;
  }

  p {
    line-height: 1.35;
  }
</style>
