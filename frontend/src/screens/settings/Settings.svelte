<script lang="ts">
  import { access } from '../../api/access.svelte';
  import Notice from '../../ui/Notice.svelte';
  import PageHeader from '../../ui/PageHeader.svelte';
  import Keys from './Keys.svelte';
</script>

<PageHeader title="Settings" />

<div class="page">
  {#if access.can('administer')}
    <Keys />
  {:else}
    <Notice>Settings are for admins. You are signed in as {access.me?.name}, a {access.me?.role}.</Notice>
  {/if}
</div>

<style>
  .page {
    max-width: 960px;
  }
</style>
