<script lang="ts">
  import CopyButton from './CopyButton.svelte';

  interface Props {
    code: string;
    /** What the code is, for the copy button and screen readers. */
    label?: string;
    wrap?: boolean;
    maxHeight?: string;
  }

  let { code, label = 'code', wrap = false, maxHeight = '420px' }: Props = $props();
</script>

<div class="block">
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (a box that scrolls must take focus) -->
  <pre class={{ wrap }} style:max-height={maxHeight} tabindex="0" role="group" aria-label={label}><code
      >{code}</code
    ></pre>
  <div class="copy"><CopyButton iconOnly text={code} label="Copy {label}" /></div>
</div>

<style>
  .block {
    position: relative;
    min-width: 0;
  }

  pre {
    min-height: calc(var(--control-height) + 10px);
    padding: 10px 44px 10px var(--space-3);
    overflow: auto;
    border: 1px solid var(--border);
    border-radius: var(--radius);
    background: var(--sunken);
    line-height: 1.6;
    tab-size: 2;
  }

  .wrap {
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }

  .copy {
    position: absolute;
    top: 7px;
    right: var(--space-2);
    display: flex;
    border-radius: var(--radius);
    background: var(--sunken);
  }
</style>
