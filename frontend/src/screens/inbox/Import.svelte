<script lang="ts">
  import Upload from '@lucide/svelte/icons/upload';
  import { access } from '../../api/access.svelte';
  import Button from '../../ui/Button.svelte';
  import Dialog from '../../ui/Dialog.svelte';
  import { onFilesDropped } from '../import/drop';
  import Importer from '../import/Importer.svelte';

  let open = $state(false);
  let files = $state.raw<File[]>([]);

  function start(chosen: File[]) {
    [files, open] = [chosen, true];
  }

  $effect(() => onFilesDropped(start));
</script>

<Button icon={Upload} denied={access.denied('test')} onclick={() => start([])}>Import</Button>

<Dialog title="Import" wide bind:open>
  <Importer bind:files onleave={() => (open = false)} />
</Dialog>
