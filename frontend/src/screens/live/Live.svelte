<script lang="ts">
  import PageHeader from '../../ui/PageHeader.svelte';
</script>

<PageHeader title="Live" />
