import { untrack } from 'svelte';
import uPlot from 'uplot';
import { token } from '../../ui/theme.svelte';

export interface Mark {
  x: number;
  label: string;
  solid?: boolean;
}

/** A draw hook that rules a labelled line at each mark. A label that would cover an earlier one is left out. */
export function markedAt(marks: () => Mark[]): (plot: uPlot) => void {
  return (plot) => {
    const { ctx, bbox } = plot;
    const px = uPlot.pxRatio;
    const labelled: { x: number; width: number }[] = [];
    ctx.save();
    ctx.font = `${11 * px}px ${token('--font')}`;
    ctx.textAlign = 'center';
    ctx.textBaseline = 'bottom';
    ctx.lineWidth = px;
    for (const mark of untrack(marks)) {
      const x = Math.round(plot.valToPos(mark.x, 'x', true)) + 0.5;
      if (x < bbox.left || x > bbox.left + bbox.width + 1) continue;
      ctx.strokeStyle = ctx.fillStyle = token(mark.solid ? '--accent' : '--text-muted');
      ctx.setLineDash(mark.solid ? [] : [3 * px, 3 * px]);
      ctx.beginPath();
      ctx.moveTo(x, bbox.top);
      ctx.lineTo(x, bbox.top + bbox.height);
      ctx.stroke();
      const { width } = ctx.measureText(` ${mark.label} `);
      if (labelled.some((other) => Math.abs(other.x - x) < (other.width + width) / 2)) continue;
      labelled.push({ x, width });
      ctx.fillText(mark.label, x, bbox.top - 2 * px);
    }
    ctx.restore();
  };
}
