<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import Clock from '@lucide/svelte/icons/clock';
  import type { Schemas } from '../../api/client';
  import { route } from '../../shell/route.svelte';
  import Badge from '../../ui/Badge.svelte';
  import Card from '../../ui/Card.svelte';
  import Time from '../../ui/Time.svelte';

  let { current }: { current: Schemas['PolicyStatus'] } = $props();
</script>

<Card title="Servers" flush={current.servers.length > 0}>
  {#if current.servers.length > 0}
    <table class="table">
      <thead><tr><th>Server</th><th>Has</th><th>Fetched</th></tr></thead>
      <tbody>
        {#each current.servers as { server, version, at } (server)}
          <tr>
            <th scope="row">{server}</th>
            <td>
              {#if version < current.version}
                <Badge tone="warn" icon={Clock}>Version {version}, behind</Badge>
              {:else}
                <Badge tone="good" icon={Check}>Version {version}</Badge>
              {/if}
            </td>
            <td class="muted"><Time {at} /></td>
          </tr>
        {/each}
      </tbody>
    </table>
  {:else}
    <p class="muted">
      No server has fetched this policy since Rejoin started, so a change here does not reach your game yet.
      <a href={route.href('/connect')}>Connect a server</a>
    </p>
  {/if}
</Card>
