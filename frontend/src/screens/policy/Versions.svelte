<script lang="ts">
  import Undo2 from '@lucide/svelte/icons/undo-2';
  import { access } from '../../api/access.svelte';
  import { Action } from '../../api/action.svelte';
  import { api, body } from '../../api/client';
  import { load } from '../../api/load.svelte';
  import { sources } from '../../shell/sources.svelte';
  import Button from '../../ui/Button.svelte';
  import Card from '../../ui/Card.svelte';
  import Loaded from '../../ui/Loaded.svelte';
  import Time from '../../ui/Time.svelte';
  import { toast, toastError } from '../../ui/toast.svelte';
  import { changesBetween, type Policy } from './changes';
  import { savePolicy } from './store';

  let { version, onchange }: { version: number; onchange: () => Promise<void> } = $props();

  const pageSize = 20;
  const params = { path: { source: sources.name } };
  const denied = access.denied('set_policy');

  let shown = $state(pageSize);

  const inForce = $derived(version);
  const history = load(
    async (signal) => {
      const latest = inForce;
      const { items } = await body(api.GET('/api/v1/sources/{source}/policy/history', { params, signal }));
      return items.filter((item) => item.version <= latest);
    },
    { keep: true },
  );

  const restoring = new Action(async (policy: Policy, note: string) => {
    const latest = history.data?.[0];
    // Naming a grace period states it, so one that stays as it is goes unnamed.
    const grace_ms = policy.grace_ms === latest?.policy.grace_ms ? undefined : policy.grace_ms;
    await savePolicy({ ...policy, grace_ms, note }, latest?.version ?? version).finally(onchange);
    toast(`${note}.`);
  }, toastError);
</script>

<Card title="History" flush>
  <Loaded from={history}>
    {#snippet children(versions)}
      <ol>
        {#each versions.slice(0, shown) as { version, policy, author, note, changed_at }, index (version)}
          {const earlier = $derived(versions[index + 1])}
          <li>
            <div>
              <p class="small muted">
                <strong>Version {version}</strong>
                {#if changed_at}· {author} · <Time at={changed_at} />{/if}
              </p>
              {#each earlier ? changesBetween(earlier.policy, policy) : [] as change, line (line)}
                <p class="numeric">{change}</p>
              {/each}
              {#if version === 0}<p>The defaults</p>{/if}
              {#if note}<p class="small muted">“{note}”</p>{/if}
            </div>
            {#if index > 0}
              <Button
                small
                variant="quiet"
                {denied}
                onclick={() => restoring.run(policy, `Restored version ${version}`)}
              >
                Restore
              </Button>
            {:else if earlier}
              <Button
                small
                icon={Undo2}
                {denied}
                onclick={() => restoring.run(earlier.policy, `Undid version ${version}`)}
              >
                Undo
              </Button>
            {/if}
          </li>
        {/each}
        {#if versions.length > shown}
          <li><Button small onclick={() => (shown += pageSize)}>Show earlier versions</Button></li>
        {/if}
      </ol>
    {/snippet}
  </Loaded>
</Card>

<style>
  ol {
    padding: 0;
  }

  li {
    display: flex;
    justify-content: space-between;
    gap: var(--space-2);
    padding: 10px var(--space-4);
    overflow-wrap: anywhere;
  }

  li + li {
    border-top: 1px solid var(--border);
  }

  strong {
    color: var(--text);
  }
</style>
