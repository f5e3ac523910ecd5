<script lang="ts">
  import LogOut from '@lucide/svelte/icons/log-out';
  import Monitor from '@lucide/svelte/icons/monitor';
  import Moon from '@lucide/svelte/icons/moon';
  import Sun from '@lucide/svelte/icons/sun';
  import { access } from '../api/access.svelte';
  import Button from '../ui/Button.svelte';
  import Segmented from '../ui/Segmented.svelte';
  import Select from '../ui/Select.svelte';
  import { theme } from '../ui/theme.svelte';
  import { toastError } from '../ui/toast.svelte';
  import Brand from './Brand.svelte';
  import { route } from './route.svelte';
  import { screens } from './screens';
  import { sources } from './sources.svelte';

  let { current = '' }: { current?: string } = $props();

  const themes = [
    { value: 'system', label: 'Follow the system', icon: Monitor },
    { value: 'light', label: 'Light', icon: Sun },
    { value: 'dark', label: 'Dark', icon: Moon },
  ] as const;

  const options = $derived([
    ...sources.all.map(({ name }) => ({ value: name, label: name })),
    ...(sources.current ? [] : [{ value: sources.name, label: sources.name }]),
  ]);
</script>

<aside aria-label="Console">
  <div class="brand"><Brand /></div>
  <div class="source">
    <Select
      label="Source"
      {options}
      bind:value={() => sources.name, (source) => route.go(route.href(`/${current}`, { source }))}
      onfocus={() => sources.refresh().catch(toastError)}
    />
  </div>
  <nav aria-label="Screens">
    {#each screens as { path, nav } (path)}
      {#if nav}
        <a href={route.href(`/${path}`)} aria-current={path === current ? 'page' : undefined}>
          <nav.icon size={16} aria-hidden="true" />{nav.title}
          {#if nav.badge}<span class="badge"><nav.badge /></span>{/if}
        </a>
      {/if}
    {/each}
  </nav>
  <div class="theme"><Segmented label="Theme" iconsOnly options={themes} bind:value={theme.choice} /></div>
  {#if !access.inWindow}
    <div class="account">
      <p class="small truncate">
        <strong>{access.me?.name}</strong><br /><span class="muted">{access.me?.role}</span>
      </p>
      <Button variant="quiet" icon={LogOut} label="Sign out" onclick={() => access.signOut()} />
    </div>
  {/if}
</aside>

<style>
  aside {
    display: flex;
    flex-direction: column;
    gap: var(--space-3);
    padding: 15px var(--space-3) var(--space-3);
    overflow-y: auto;
    border-right: 1px solid var(--border);
    background: var(--surface);
  }

  .brand {
    padding: 0 5px var(--space-1);
  }

  nav {
    display: flex;
    flex: 1;
    flex-direction: column;
    gap: 2px;
  }

  a {
    display: flex;
    align-items: center;
    gap: 10px;
    height: var(--control-height);
    padding: 0 var(--space-2);
    border-radius: var(--radius);
    outline-offset: -2px;
    color: var(--text-muted);
    font-weight: 500;
    text-decoration: none;
  }

  a:hover {
    background: var(--hover);
    color: var(--text);
  }

  a[aria-current] {
    background: var(--accent-soft);
    color: var(--accent);
    font-weight: 600;
  }

  .account {
    display: flex;
    align-items: center;
    justify-content: space-between;
    padding-left: var(--space-1);
  }

  @media (max-width: 760px) {
    aside {
      flex-flow: row wrap;
      align-items: center;
      gap: var(--space-2);
      padding: var(--space-2) var(--space-3);
      border-right: 0;
      border-bottom: 1px solid var(--border);
    }

    .brand,
    .account {
      padding: 0;
    }

    .source {
      flex: 1 1 0;
      min-width: 0;
    }

    .source :global(label) {
      position: absolute;
      clip-path: inset(50%);
    }

    .account p {
      display: none;
    }

    nav {
      flex: 1 0 100%;
      flex-flow: row wrap;
      justify-content: space-between;
      gap: 0;
      order: 1;
    }

    a {
      position: relative;
      flex: 1 1 auto;
      flex-direction: column;
      gap: 0;
      height: auto;
      padding: 5px 3px 2px;
      font-size: var(--text-xs);
    }

    .badge {
      position: absolute;
      top: -4px;
      left: 50%;
    }
  }
</style>
