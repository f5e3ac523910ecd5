<script lang="ts">
  import Compass from '@lucide/svelte/icons/compass';
  import { load } from '../api/load.svelte';
  import Button from '../ui/Button.svelte';
  import EmptyState from '../ui/EmptyState.svelte';
  import ErrorState from '../ui/ErrorState.svelte';
  import Loading from '../ui/Loading.svelte';
  import { route } from './route.svelte';
  import { fetchScreen, preloadScreens, screens } from './screens';
  import Sidebar from './Sidebar.svelte';
  import { sources } from './sources.svelte';

  const path = $derived(route.segments[0]);
  const screen = $derived(path ? screens.find((screen) => screen.path === path) : screens[0]);

  // Listed again for each name, since a link may lead to a source that was made a moment ago.
  const named = $derived(route.param('source'));
  const listed = load(async () => {
    const checked = { named };
    await sources.refresh();
    return checked;
  });
  const view = load(async () => ({ screen, module: screen && (await fetchScreen(screen)) }));
  $effect(() => {
    const timer = setTimeout(() => void preloadScreens(), 1500);
    return () => clearTimeout(timer);
  });
  // A screen whose source is known stays, whatever becomes of a later listing.
  const error = $derived(view.error ?? (sources.current ? undefined : listed.error));
</script>

{#snippet failure(error: unknown)}
  <div class="page"><ErrorState error={error as Error} retry={() => location.reload()} /></div>
{/snippet}

<div class="shell">
  <Sidebar current={screen?.under ?? screen?.path} />
  <main>
    {#if error}
      {@render failure(error)}
    {:else if !screen}
      <EmptyState icon={Compass} title="There is no such page">
        {#snippet actions()}<Button href={route.href('/')}>Go to Live</Button>{/snippet}
      </EmptyState>
    {:else if listed.data?.named === named && !sources.current}
      <EmptyState icon={Compass} title="There is no source named {sources.name}">
        Pick another in the sidebar.
      </EmptyState>
    {:else if sources.current && view.data?.screen === screen && view.data.module}
      <!-- Sources never mix, so a screen starts afresh on each. -->
      {#key `${screen.path} ${sources.name}`}
        <svelte:boundary failed={failure} onerror={(error) => reportError(error)}>
          <view.data.module.default />
        </svelte:boundary>
      {/key}
    {:else}
      <Loading />
    {/if}
  </main>
</div>

<style>
  .shell {
    display: grid;
    grid-template: minmax(0, 1fr) / 184px minmax(0, 1fr);
  }

  main {
    position: relative;
    display: flex;
    flex-direction: column;
    overflow-y: auto;
  }

  @media (max-width: 760px) {
    .shell {
      grid-template: auto minmax(0, 1fr) / minmax(0, 1fr);
    }
  }
</style>
