<script lang="ts">
  import { access } from '../../api/access.svelte';
  import { Action } from '../../api/action.svelte';
  import { api, body, type Schemas } from '../../api/client';
  import { sources } from '../../shell/sources.svelte';
  import Button from '../../ui/Button.svelte';
  import CodeBlock from '../../ui/CodeBlock.svelte';
  import Dialog from '../../ui/Dialog.svelte';
  import ErrorState from '../../ui/ErrorState.svelte';
  import { formatName } from '../../ui/format';
  import Notice from '../../ui/Notice.svelte';
  import Select from '../../ui/Select.svelte';
  import TextField from '../../ui/TextField.svelte';

  type Role = Schemas['KeyRequest']['role'];

  let { open = $bindable(), onmade }: { open: boolean; onmade: () => void } = $props();

  const roles: Record<Role, string> = {
    viewer: 'Looks at everything and changes nothing.',
    tester: 'Also injects faults, runs scenarios and triages.',
    operator: 'A tester who may also change policy.',
    admin: 'Does everything, keys and taps included.',
    server: 'Sends events to one source and reads its policy.',
    reporter: 'Files reports to one source and reads nothing. It ships inside games, so treat it as public.',
  };
  const options = (Object.keys(roles) as Role[]).map((value) => ({ value, label: formatName(value) }));

  let name = $state('');
  let role = $state<Role>('tester');
  let source = $state('');
  let secret = $state('');

  const forGames = $derived(role === 'server' || role === 'reporter');

  const making = new Action(async () => {
    const request = { name: name.trim(), role, source: forGames ? source.trim() : undefined };
    secret = (await body(api.POST('/api/v1/keys', { body: request }))).key;
    onmade();
    await sources.refresh();
  });

  $effect(() => {
    if (!open) [name, secret, making.error] = ['', '', undefined];
  });
</script>

<Dialog title={secret ? `The key for ${name.trim()}` : 'New key'} bind:open onsubmit={making.run}>
  {#if secret}
    <Notice tone="warn">Copy it now. Rejoin keeps only its hash, and cannot show it again.</Notice>
    <CodeBlock label="key" code={secret} wrap />
    {#if !forGames}
      <p class="small muted">Or send this link, which signs in with it:</p>
      <CodeBlock label="sign-in link" code={access.url(`/#key=${secret}`)} wrap />
    {/if}
  {:else}
    <TextField label="Name" required maxlength={64} bind:value={name} />
    <Select label="Role" hint={roles[role]} {options} bind:value={role} />
    {#if forGames}
      <TextField
        label="Source"
        hint="It is made if it is new."
        placeholder="eu-prod"
        required
        bind:value={source}
      />
    {/if}
  {/if}
  {#if making.error}<ErrorState error={making.error} />{/if}
  {#snippet actions()}
    <Button onclick={() => (open = false)}>{secret ? 'Done' : 'Cancel'}</Button>
    {#if !secret}<Button type="submit" variant="primary" busy={making.busy}>Make key</Button>{/if}
  {/snippet}
</Dialog>
