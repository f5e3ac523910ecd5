import type { Schemas } from '../api/client';

/** The stretch of time that is drawn, and the moment it is drawn at. Nothing after `now` has happened yet. */
export interface Axis {
  from: number;
  to: number;
  now: number;
}

export interface Span {
  /** `ghost` is a dead link that the server still counts; `duplicate`, one it counts beside a newer session. */
  kind: Schemas['Span']['kind'];
  start: number;
  /** Infinity while it lasts. */
  end: number;
  /** For a grace period, when it would run out, if that is known. */
  deadline?: number;
  lane: number;
}

export interface Layout {
  spans: Span[];
  marks: { at: number; step: Schemas['Mark']['step']; lane: number }[];
  lanes: number;
}

const timeOf = (at: string | undefined) => (at ? Date.parse(at) : Infinity);

/** Gives each session's spans a lane. A session takes a lower one only while an older one is still counted. */
export function layOut({ sessions, steps }: Pick<Schemas['Player'], 'sessions' | 'steps'>): Layout {
  const spans: Span[] = [];
  const laneEnds: number[] = [];
  const laneOf = new Map<string | undefined, number>();

  sessions.forEach((session, index) => {
    const free = laneEnds.findIndex((end) => end <= timeOf(session.opened_at));
    const lane = free < 0 ? laneEnds.length : free;
    const ended = timeOf(session.ended_at);
    const duplicate = session.spans.some(({ kind }) => kind === 'duplicate');
    laneEnds[lane] = duplicate ? ended : Math.min(ended, timeOf(sessions[index + 1]?.opened_at));
    laneOf.set(session.id, lane);

    for (const { kind, from, to } of session.spans) {
      const deadline = kind === 'grace' && session.held_until ? timeOf(session.held_until) : undefined;
      spans.push({ kind, start: timeOf(from), end: timeOf(to), deadline, lane });
    }
  });

  return {
    spans,
    marks: steps.map(({ at, step, session }) => ({ at: timeOf(at), step, lane: laneOf.get(session) ?? 0 })),
    lanes: Math.max(laneEnds.length, 1),
  };
}

export const spanNames: Record<Span['kind'], string> = {
  connected: 'Connected',
  ghost: 'Unnoticed',
  grace: 'Grace',
  duplicate: 'Duplicate',
};

/** What the bars show at a moment, for those who cannot see them. */
export function describe({ spans }: Layout, now: number): string {
  const present = spans.filter(({ start, end }) => start <= now && now < end);
  return `Sessions: ${present.map(({ kind }) => spanNames[kind]).join(' and ') || 'none open'}`;
}
