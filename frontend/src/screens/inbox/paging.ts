import { route } from '../../shell/route.svelte';

/** The address keeps the cursor of every page up to this one, which gives a position and a way back. */
const trail = () => route.param('cursor').split(',').filter(Boolean);

export const paging = {
  get cursor() {
    return trail().at(-1) ?? '';
  },
  get pagesBefore() {
    return trail().length;
  },
  first: () => route.with({ cursor: undefined }),
  previous: () => route.with({ cursor: trail().slice(0, -1).join() }),
  next: (cursor: string) => route.with({ cursor: [...trail(), cursor].join() }),
};
