<script lang="ts">
  import { load } from '../../api/load.svelte';
  import CodeBlock from '../../ui/CodeBlock.svelte';
  import { formatDateTime } from '../../ui/format';
  import Loaded from '../../ui/Loaded.svelte';
  import Select from '../../ui/Select.svelte';
  import { taps } from '../connect/tap/taps.svelte';
  import QrCode from './QrCode.svelte';

  let { links, expiresAt }: { links: string[]; expiresAt: string } = $props();

  const listed = load(taps.refresh);

  let chosen = $state('');

  const hostOf = (link: string) => new URL(link).hostname;
  const link = $derived(links.includes(chosen) ? chosen : (links[0] ?? ''));

  /** A tap that is set to listen on this machine alone is now on the same port of the phone's network. */
  const fromPhone = (url: string) =>
    url.replace(/\/\/(127\.[\d.]+|localhost|\[::1\]):/, `//${hostOf(link)}:`);
</script>

{#if links.length > 1}
  <Select
    label="This machine’s address on the phone’s network"
    options={links.map((value) => ({ value, label: hostOf(value) }))}
    bind:value={() => link, (link) => (chosen = link)}
  />
{/if}
<QrCode text={link} label="QR code of the tester’s sign-in link" />
<p class="muted">
  Scan it to sign in as a tester. The link works until {formatDateTime(expiresAt)}, or until you switch this
  off.
</p>
<CodeBlock label="sign-in link" code={link} wrap />

<Loaded from={listed}>
  {#snippet children(all)}
    {#each all as { source, url } (source)}
      {#if url}
        <p class="muted">To go through the tap <strong>{source}</strong>, point the phone’s build at:</p>
        <CodeBlock label="address of {source}" code={fromPhone(url)} />
      {/if}
    {/each}
  {/snippet}
</Loaded>
