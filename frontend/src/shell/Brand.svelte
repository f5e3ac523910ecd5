<script lang="ts"></script>

<div><img src="./icon.svg" alt="" width="22" height="22" /><span>Rejoin</span></div>

<style>
  div {
    display: flex;
    align-items: center;
    gap: 9px;
    font-size: var(--text-lg);
    font-weight: 650;
    letter-spacing: -0.02em;
  }
</style>
