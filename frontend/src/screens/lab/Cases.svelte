<script lang="ts">
  import Play from '@lucide/svelte/icons/play';
  import Plus from '@lucide/svelte/icons/plus';
  import Search from '@lucide/svelte/icons/search';
  import { access } from '../../api/access.svelte';
  import { Action } from '../../api/action.svelte';
  import { load } from '../../api/load.svelte';
  import Button from '../../ui/Button.svelte';
  import Card from '../../ui/Card.svelte';
  import { formatCount } from '../../ui/format';
  import Loaded from '../../ui/Loaded.svelte';
  import Notice from '../../ui/Notice.svelte';
  import PageHeader from '../../ui/PageHeader.svelte';
  import TextField from '../../ui/TextField.svelte';
  import { toastError } from '../../ui/toast.svelte';
  import CaseRow from './CaseRow.svelte';
  import { type Case, caseHref, listCases, runCases } from './cases';

  // prettier-ignore
  const groups = [
    { name: 'saved', title: 'Saved cases', description: 'Your own regression cases.' },
    { name: 'drills', title: 'Drills', description: 'What a studio should always test.' },
    { name: 'bugs', title: 'Planted bugs', description: 'Each passes when its bug is caught.' },
    { name: 'shapes', title: 'Known failures', description: 'Ways in which shipped reconnects have failed. The model server gets each right.' },
  ];

  const cases = load(listCases);
  const results = $derived(cases.data?.flatMap(({ last_result: result }) => result ?? []) ?? []);
  const failed = $derived(results.filter(({ failures }) => failures.length > 0).length);

  // Drawing a thousand rows at once would stall the page.
  const pageSize = 50;
  let listed = $state(pageSize);
  let filter = $state('');

  const hasFailed = ({ last_result: result }: Case) => Number(Boolean(result?.failures.length));
  const firstOf = (items: Case[]) => items.toSorted((a, b) => hasFailed(b) - hasFailed(a)).slice(0, listed);
  const matches = ({ name }: Case) => name.toLowerCase().includes(filter.trim().toLowerCase());

  async function run(id?: string) {
    const ran = new Map((await runCases(id)).map((item) => [item.id, item]));
    cases.data = cases.data?.map((old) => ran.get(old.id) ?? old);
  }

  const runAll = new Action(() => run(), toastError);
  const denied = $derived(access.denied('test'));
</script>

<PageHeader title="Lab" description="Scenarios on a virtual clock: the same file gives the same result">
  <Button icon={Plus} href={caseHref('new')} {denied}>New case</Button>
  <Button variant="primary" icon={Play} {denied} busy={runAll.busy} onclick={() => runAll.run()}>
    Run all
  </Button>
</PageHeader>

<div class="page">
  <Loaded from={cases}>
    {#snippet children(all: Case[])}
      {#if results.length > 0}
        <Notice tone={failed > 0 ? 'bad' : 'good'}>
          {formatCount(results.length - failed)} of {formatCount(all.length, 'case')} passed.
          {#if failed > 0}{formatCount(failed)} failed.{/if}
          {#if results.length < all.length}{formatCount(all.length - results.length)} not run yet.{/if}
        </Notice>
      {/if}
      <TextField
        label="Find a case by name"
        hideLabel
        placeholder="Find a case by name"
        icon={Search}
        bind:value={filter}
      />
      {#each groups as { name, title, description } (name)}
        {const items = $derived(all.filter((item) => item.group === name && matches(item)))}
        {const rows = $derived(firstOf(items))}
        <Card {title} {description} flush>
          <ul>
            {#each rows as item (item.id)}
              <CaseRow {item} run={() => run(item.id)} />
            {:else}
              <li class="none muted">
                {filter.trim()
                  ? 'None has such a name.'
                  : 'None yet. Press Reproduce on a report and save the replay, or write a new case.'}
              </li>
            {/each}
            {#if rows.length < items.length}
              <li class="none row" data-repeats>
                <Button small onclick={() => (listed += pageSize)}>Show more</Button>
                <span class="small muted">{formatCount(rows.length)} of {formatCount(items.length)}</span>
              </li>
            {/if}
          </ul>
        </Card>
      {/each}
    {/snippet}
  </Loaded>
</div>

<style>
  ul {
    padding: 0;
    list-style: none;
  }

  .none {
    padding: var(--space-3) var(--space-4);
  }
</style>
