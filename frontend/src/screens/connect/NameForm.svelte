<!-- @component Asks for a name and makes the thing that it names. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { Action } from '../../api/action.svelte';
  import Button from '../../ui/Button.svelte';
  import { draft } from '../../ui/draft.svelte';
  import TextField from '../../ui/TextField.svelte';

  interface Props {
    noun: string;
    suggested: string;
    denied: string | undefined;
    make: (name: string) => Promise<void>;
  }

  let { noun, suggested, denied, make }: Props = $props();

  const name = untrack(() => draft(`connect.${noun}.${suggested}`, suggested));
  const making = new Action(async () => {
    await make(name.value.trim());
    name.clear();
  });

  function onsubmit(event: SubmitEvent) {
    event.preventDefault();
    void making.run();
  }
</script>

<form {onsubmit}>
  <TextField
    label="Name of the {noun}"
    hideLabel
    required
    mono
    hint={denied}
    error={making.error?.message}
    bind:value={name.value}
  />
  <Button type="submit" variant="primary" {denied} busy={making.busy}>Make the {noun}</Button>
</form>

<style>
  form {
    display: grid;
    grid-template-columns: minmax(0, 280px) max-content;
    align-items: start;
    gap: var(--space-2);
  }
</style>
