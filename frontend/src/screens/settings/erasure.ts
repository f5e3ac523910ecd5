import type { Schemas } from '../../api/client';
import { toast } from '../../ui/toast.svelte';

export const pendingErasure =
  'Deleted data is still on disk, because another program, such as a backup, is reading it. Rejoin overwrites it as soon as that has finished.';

/** Says what was deleted, and whether its bytes are still on disk. */
export function toastErasure(done: string, { pending }: Schemas['InboxErasure']): void {
  toast(pending ? `${done} ${pendingErasure}` : done);
}
