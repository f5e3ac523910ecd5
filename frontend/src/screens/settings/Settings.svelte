<script lang="ts">
  import { access } from '../../api/access.svelte';
  import { sources } from '../../shell/sources.svelte';
  import Notice from '../../ui/Notice.svelte';
  import PageHeader from '../../ui/PageHeader.svelte';
  import ConnectPhone from '../phone/ConnectPhone.svelte';
  import DeleteSource from './DeleteSource.svelte';
  import ErasePlayer from './ErasePlayer.svelte';
  import Keys from './Keys.svelte';
  import Retention from './Retention.svelte';
</script>

<PageHeader title="Settings"><ConnectPhone /></PageHeader>

<div class="page">
  {#if access.can('administer')}
    <Keys />
    <Retention />
    <ErasePlayer />
    {#if sources.name !== 'sim'}<DeleteSource />{/if}
  {:else}
    <Notice>Settings are for admins. Your key has the role {access.me?.role}.</Notice>
  {/if}
</div>

<style>
  .page {
    max-width: 960px;
  }
</style>
