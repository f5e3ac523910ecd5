<!-- @component A status, class, outcome or verdict, told by icon and word as well as colour. -->
<script lang="ts">
  import Badge from './Badge.svelte';
  import { formatName } from './format';
  import { lookOf } from './states';

  interface Props {
    state: string;
    /** Replaces the state's own name, as a finding's name does its class. */
    label?: string;
  }

  let { state, label }: Props = $props();
</script>

<Badge {...lookOf(state)} title={label && formatName(state)}>{label ?? formatName(state)}</Badge>
