<!-- @component Stands in for a Workbench until its scenario is known. -->
<script lang="ts">
  import ErrorState from '../../ui/ErrorState.svelte';
  import Loading from '../../ui/Loading.svelte';
  import PageHeader from '../../ui/PageHeader.svelte';

  interface Props {
    title: string;
    parent: { label: string; href: string };
    doing: string;
    error: Error | undefined;
  }

  let { title, parent, doing, error }: Props = $props();
</script>

<PageHeader {title} {parent} />

<div class="page">
  {#if error}<ErrorState {error} />{:else}<Loading label={doing} />{/if}
</div>
