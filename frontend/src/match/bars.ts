import type { Schemas } from '../api/client';

/** The stretch of time that is drawn, and the moment it is drawn at. Nothing after `now` has happened yet. */
export interface Axis {
  from: number;
  to: number;
  now: number;
}

export interface Span {
  /** `ghost` is a dead link that the server still counts; `duplicate`, one it counts beside a newer session. */
  kind: 'connected' | 'ghost' | 'duplicate' | 'grace';
  start: number;
  /** Infinity while it lasts. */
  end: number;
  /** For a grace period, when it would run out. */
  deadline?: number;
  lane: number;
}

export interface Layout {
  spans: Span[];
  marks: { at: number; step: Schemas['Mark']['step']; lane: number }[];
  lanes: number;
}

const timeOf = (at: string | undefined) => (at ? Date.parse(at) : Infinity);

/** Cuts each session into spans. A session takes a lower lane only while an older one is still counted. */
export function layOut({ sessions, steps }: Pick<Schemas['Player'], 'sessions' | 'steps'>): Layout {
  const spans: Span[] = [];
  const laneEnds: number[] = [];
  const laneOf = new Map<string | undefined, number>();

  sessions.forEach((session, index) => {
    const [opened, ended] = [timeOf(session.opened_at), timeOf(session.ended_at)];
    const succeeded = timeOf(sessions[index + 1]?.opened_at);
    const duplicated = session.overlap_ms ? Math.min(succeeded, ended) : ended;
    const dropped = Math.min(timeOf(session.dropped_at), duplicated);

    const free = laneEnds.findIndex((end) => end <= opened);
    const lane = free < 0 ? laneEnds.length : free;
    laneEnds[lane] = session.overlap_ms ? ended : Math.min(ended, succeeded);
    laneOf.set(session.id, lane);

    spans.push(
      { kind: 'connected', start: opened, end: dropped, lane },
      { kind: 'ghost', start: dropped, end: duplicated, lane },
      { kind: 'duplicate', start: duplicated, end: ended, lane },
    );
    if (session.held_until) {
      const deadline = timeOf(session.held_until);
      const released = steps.find(({ step, at }) => step === 'released' && timeOf(at) >= ended);
      const end = Math.min(deadline, succeeded, timeOf(released?.at));
      spans.push({ kind: 'grace', start: ended, end, deadline, lane });
    }
  });

  return {
    spans: spans.filter(({ start, end }) => start < end),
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
