import type { Axis, Layout, Span } from './bars';
import type { Surface } from './surface.svelte';

const barHeight = 10;
const lanePitch = 16;

/** Each kind of span differs in pattern as well as colour. */
function paintSpan({ context, colors }: Surface, kind: Span['kind'], left: number, right: number, y: number) {
  const color = { connected: colors.good, ghost: colors.neutral, duplicate: colors.bad, grace: colors.warn }[
    kind
  ];
  const height = kind === 'grace' ? barHeight / 2 : barHeight;
  const top = y - height / 2;
  context.save();
  context.fillStyle = context.strokeStyle = color;
  context.globalAlpha = { connected: 0.5, ghost: 0.2, duplicate: 0.25, grace: 1 }[kind];
  context.beginPath();
  context.roundRect(left, top, Math.max(right - left, 1), height, 2);
  context.fill();
  if (kind === 'ghost' || kind === 'duplicate') {
    const pitch = 6;
    context.clip();
    context.globalAlpha = 1;
    context.lineWidth = kind === 'ghost' ? 1 : 2;
    context.beginPath();
    for (let x = right; x > Math.max(left, 0) - height; x -= pitch) {
      context.moveTo(x, top + height);
      context.lineTo(x + height, top);
    }
    context.stroke();
  }
  context.restore();
}

/** The part of a grace period that is still to run. */
function paintRemainder({ context, colors }: Surface, left: number, right: number, y: number) {
  context.strokeStyle = context.fillStyle = colors.warn;
  context.lineWidth = 1.5;
  context.setLineDash([3, 3]);
  context.beginPath();
  context.moveTo(right, y);
  context.lineTo(left, y);
  context.stroke();
  context.setLineDash([]);
  context.fillRect(right - 1, y - barHeight / 2, 2, barHeight);
}

function paintMark(
  { context, colors }: Surface,
  step: Layout['marks'][number]['step'],
  x: number,
  y: number,
) {
  context.beginPath();
  switch (step) {
    case 'dropped':
      context.fillStyle = colors.text;
      context.moveTo(x - 4, y - 11);
      context.lineTo(x + 4, y - 11);
      context.lineTo(x, y - 5);
      context.fill();
      break;
    case 'refused':
      context.strokeStyle = colors.bad;
      context.lineWidth = 2;
      for (const lean of [-4, 4]) {
        context.moveTo(x - lean, y - 4);
        context.lineTo(x + lean, y + 4);
      }
      context.stroke();
      break;
    case 'joined':
    case 'accepted':
      context.fillStyle = colors.good;
      context.strokeStyle = colors.surface;
      context.lineWidth = 1.5;
      context.arc(x, y, 5.5, 0, 2 * Math.PI);
      context.fill();
      context.stroke();
      break;
    case 'token_issued':
    case 'released':
      context.fillStyle = colors.muted;
      context.fillRect(x - 0.5, y - 4, 1, 8);
  }
}

export function paintBars(surface: Surface, layout: Layout, { from, to, now }: Axis) {
  const { context, width, height, colors } = surface;
  const x = (at: number) => Math.max(((at - from) / (to - from)) * width, -barHeight);
  const pitch = Math.min(lanePitch, height / layout.lanes);
  const y = (lane: number) => height / 2 + (lane - (layout.lanes - 1) / 2) * pitch;

  for (const { kind, start, end, deadline, lane } of layout.spans) {
    if (start > now || end < from) continue;
    paintSpan(surface, kind, x(start), x(Math.min(end, now)), y(lane));
    if (deadline && end > now) paintRemainder(surface, x(now), Math.min(x(deadline), width + 2), y(lane));
  }
  for (const { at, step, lane } of layout.marks) {
    if (at >= from && at <= now) paintMark(surface, step, x(at), y(lane));
  }
  context.fillStyle = colors.accent;
  context.fillRect(Math.round(x(now)), 0, 1, height);
}
