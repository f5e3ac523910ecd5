<!-- @component An id, shortened if it is long. A copy of it, and its tooltip, are whole. -->
<script lang="ts">
  import { shortId } from './format';

  let { id }: { id: string } = $props();

  const short = $derived(shortId(id));

  function copyWhole(event: ClipboardEvent) {
    if (getSelection()?.toString().trim() !== short) return;
    event.clipboardData?.setData('text/plain', id);
    event.preventDefault();
  }
</script>

<code class={{ cut: short !== id }} title={id} oncopy={copyWhole}>{short}</code>

<style>
  code {
    white-space: nowrap;
  }

  .cut {
    user-select: all;
  }
</style>
