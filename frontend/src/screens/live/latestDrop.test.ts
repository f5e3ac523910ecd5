import { expect, test } from 'vitest';
import type { Schemas } from '../../api/client';
import { latestDrop } from './latestDrop';

const resume = 'dropped:1 held:1 attempted:2 accepted:2 restored:2 synced:2';

test.each([
  ['joined:1 synced:1', ''],
  [`joined:1 ${resume}`, resume],
  [`${resume} released:2 joined:3 synced:3`, 'released:2 joined:3'],
  [`${resume} attempted:3 refused:3`, 'attempted:3 refused:3'],
  [`${resume} attempted:3 refused:3 released:2`, 'released:2'],
  [`${resume} held:2`, 'held:2'],
  ['dropped:1 attempted:2 accepted:2 held:1', 'dropped:1 attempted:2 accepted:2 held:1'],
  ['dropped:1 attempted:2 refused:2 joined:3 synced:3', 'dropped:1 attempted:2 refused:2 joined:3'],
])('%s', (all, latest) => {
  const steps = all.split(' ').map((word) => {
    const [step, session] = word.split(':');
    return { at: '', step, session } as Schemas['Mark'];
  });
  expect(
    latestDrop(steps)
      .map(({ step, session = '' }) => `${step}:${session}`)
      .join(' '),
  ).toBe(latest);
});
