<!-- @component A format file's text. The browser reads the file, so the console is never asked for a path. -->
<script lang="ts">
  import Upload from '@lucide/svelte/icons/upload';
  import Button from '../../../ui/Button.svelte';
  import TextArea from '../../../ui/TextArea.svelte';

  let { value = $bindable() }: { value?: string } = $props();

  const example = `name: mygame
rules:
  - {from: client, when: {op: join}, fields: {player: name}, step: joined}
  - {from: server, when: {op: welcome}, step: joined}`;

  let chooser: HTMLInputElement;

  async function read() {
    value = (await chooser.files?.[0]?.text()) ?? value;
    chooser.value = ''; // so that a mended file can be chosen again
  }
</script>

<TextArea label="Rules" placeholder={example} rows={6} wrap="off" mono required bind:value />
<div class="row">
  <Button small icon={Upload} onclick={() => chooser.click()}>Load a format file</Button>
  <input bind:this={chooser} type="file" accept=".yaml,.yml" hidden onchange={read} />
</div>
