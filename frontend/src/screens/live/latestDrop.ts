import type { Schemas } from '../../api/client';

type Mark = Schemas['Mark'];

/** The steps of the last thing that befell a player: a drop, another client's attempt, or an end such as a kick. */
export function latestDrop(steps: Mark[]): Mark[] {
  let drop: Mark[] = [];
  /** The step that brought `drop` to its end. */
  let answer: Mark | undefined;
  for (const mark of steps) {
    const { step, session } = mark;
    const settled = drop.length === 0 || answer !== undefined;
    const lateHold = step === 'held' && session === drop[0]?.session;
    if (step === 'dropped' || (settled && !lateHold && ['held', 'attempted', 'released'].includes(step))) {
      [drop, answer] = [[mark], undefined];
    } else if (!settled) {
      drop.push(mark);
      // A player who is refused may try again, unless they never dropped.
      const stranger = step === 'refused' && drop[0]?.step === 'attempted';
      if (stranger || ['accepted', 'returned', 'joined'].includes(step)) answer = mark;
    } else if (lateHold || (answer && answer.step !== 'joined' && session === answer.session)) {
      drop.push(mark);
    }
  }
  return drop;
}
