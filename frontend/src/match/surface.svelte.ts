import { theme, token } from '../ui/theme.svelte';

function readColors(name: typeof theme.current) {
  return {
    theme: name,
    surface: token('--surface'),
    sunken: token('--sunken'),
    border: token('--border'),
    text: token('--text'),
    muted: token('--text-muted'),
    accent: token('--mark-accent'),
    good: token('--mark-good'),
    warn: token('--mark-warn'),
    bad: token('--mark-bad'),
    neutral: token('--mark-neutral'),
    font: token('--font'),
  };
}

/** The theme's tokens, read once for all canvases. */
class Palette {
  readonly colors = $derived(readColors(theme.current));
}

export const palette = new Palette();

/** What a painter draws on. Sizes are CSS pixels. */
export interface Surface {
  context: CanvasRenderingContext2D;
  width: number;
  height: number;
  colors: Palette['colors'];
}
