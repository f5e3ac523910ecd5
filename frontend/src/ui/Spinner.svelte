<script lang="ts">
  import LoaderCircle from '@lucide/svelte/icons/loader-circle';
</script>

<span aria-hidden="true"><LoaderCircle size={14} /></span>

<style>
  span {
    display: inline-flex;
    flex: none;
    animation: turn 0.9s linear infinite;
  }

  @keyframes turn {
    to {
      rotate: 1turn;
    }
  }
</style>
