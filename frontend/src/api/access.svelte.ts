import type { components } from './schema';

type Me = components['schemas']['Identity'];
export type Permission = Me['can'][number];

const storageKey = 'rejoin.key';

/** Where the API is, and as whom the console speaks to it. */
class Access {
  /** The API's origin in the desktop window; empty in a browser, where it is the page's own. */
  origin = '';
  key = '';
  /** Undefined while signed out. */
  me = $state.raw<Me>();

  get inWindow(): boolean {
    return this.origin !== '';
  }

  /** The key that this browser was last signed in with. */
  get remembered(): string {
    return localStorage.getItem(storageKey) ?? '';
  }

  /** The full address of a path on the API's listener. */
  url(path: string): string {
    return new URL(`.${path}`, this.origin || location.href).href;
  }

  admit(key: string, me: Me) {
    this.key = key;
    this.me = me;
    if (!this.inWindow) localStorage.setItem(storageKey, key);
  }

  signOut() {
    if (this.remembered === this.key) localStorage.removeItem(storageKey);
    this.key = '';
    this.me = undefined;
  }

  can(permission: Permission): boolean {
    return this.me?.can.includes(permission) ?? false;
  }

  /** Why a control that needs the permission cannot be used; undefined if it can. */
  denied(permission: Permission): string | undefined {
    if (this.can(permission)) return undefined;
    return `The ${this.me?.role ?? 'present'} role cannot do this. Ask an admin for another key.`;
  }
}

export const access = new Access();
