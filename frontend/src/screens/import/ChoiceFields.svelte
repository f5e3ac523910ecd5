<!-- @component Settles what the files leave open. Only the fields that may matter to them are shown. -->
<script lang="ts">
  import Select from '../../ui/Select.svelte';
  import TextField from '../../ui/TextField.svelte';
  import type { Job } from './job.svelte';
  import type { Choices } from './reading';

  let { choices = $bindable(), jobs }: { choices: Choices; jobs: Job[] } = $props();

  const formats = [
    { value: '', label: 'Recognise it' },
    ...['unreal', 'source', 'minecraft', 'velocity', 'nakama', 'centrifugo', 'colyseus', 'rejoin'].map(
      (value) => ({ value, label: value }),
    ),
  ];
  const dateOrders = [
    { value: '', label: 'a bad row, to be safe' },
    { value: 'dmy', label: '1 February' },
    { value: 'mdy', label: '2 January' },
  ] as const;
  const decimals = [
    { value: '', label: 'a bad row, to be safe' },
    { value: 'point', label: 'over a thousand' },
    { value: 'comma', label: 'a little over one' },
  ] as const;

  const files = $derived(jobs.flatMap((job) => job.files));
  const hasErrors = $derived(files.some(({ error }) => error));
  const hasBadRows = $derived(
    files.some(({ preview }) => preview?.rejected) || jobs.some(({ result }) => result?.rejected),
  );
</script>

<!-- A half-typed value would be an error, so these two wait for a change. -->
<TextField
  label="Time zone"
  hint="Of times that name none."
  placeholder="UTC"
  value={choices.zone}
  onchange={({ currentTarget }) => (choices.zone = currentTarget.value.trim())}
/>
{#if hasErrors || choices.date}
  <TextField
    label="First day"
    hint="Of a log that has no date."
    placeholder="YYYY-MM-DD"
    value={choices.date}
    onchange={({ currentTarget }) => (choices.date = currentTarget.value.trim())}
  />
{/if}
{#if hasErrors || choices.format}
  <Select label="Format" hint="Or add your own .yaml file." options={formats} bind:value={choices.format} />
{/if}
{#if hasBadRows || choices.date_order || choices.decimal}
  <Select label="Read 01/02/2027 as" options={dateOrders} bind:value={choices.date_order} />
  <Select label="Read 1,234 as" options={decimals} bind:value={choices.decimal} />
{/if}
