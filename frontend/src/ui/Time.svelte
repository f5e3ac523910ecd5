<!-- @component How long ago something happened, with the exact time on hover. -->
<script lang="ts">
  import { formatAgo, formatDateTime } from './format';
  import { now } from './now';

  let { at }: { at: string } = $props();
</script>

<time datetime={at} title={formatDateTime(at)}>{formatAgo(at, now())}</time>

<style>
  time {
    white-space: nowrap;
  }
</style>
