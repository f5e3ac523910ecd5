import type { components } from './schema';

type Me = components['schemas']['Identity'];
export type Permission = Me['can'][number];

const keyItem = 'rejoin.key';
/** Changes at each Sign out, which is how the browser's other tabs learn of it. */
const signOutItem = 'rejoin.signedOut';
/** In a tab's own storage: whose drafts and searches it holds. */
const personItem = 'rejoin.person';

/** Where the API is, and as whom the console speaks to it. */
class Access {
  /** The API's origin in the desktop window; empty in a browser, where it is the page's own. */
  origin = '';
  key = '';
  /** Undefined while signed out. */
  me = $state.raw<Me>();
  /** Why the person is signed out, unless they did that here. */
  whyOut = $state('');

  /** The last key that this page has used, also after a sign-out. */
  #lastKey = '';
  #lastSignOut: string | null = null;

  get inWindow(): boolean {
    return this.origin !== '';
  }

  /** The key that this browser was last signed in with. */
  get remembered(): string {
    return localStorage.getItem(keyItem) ?? '';
  }

  /** The full address of a path on the API's listener. */
  url(path: string): string {
    return new URL(`.${path}`, this.origin || location.href).href;
  }

  admit(key: string, me: Me) {
    if (!this.inWindow) localStorage.setItem(keyItem, key);
    if (sessionStorage.getItem(personItem) !== me.name) sessionStorage.clear();
    sessionStorage.setItem(personItem, me.name);
    // Screens keep some things in memory between visits, and only a new page is sure to have none.
    if (this.#lastKey && this.#lastKey !== key) {
      location.reload();
      return;
    }

    this.#lastSignOut = localStorage.getItem(signOutItem);
    [this.key, this.#lastKey, this.me, this.whyOut] = [key, key, me, ''];
  }

  /** Signs out of every tab of this browser, and discards their drafts. */
  signOut() {
    localStorage.removeItem(keyItem);
    localStorage.setItem(signOutItem, String(Math.random()));
    sessionStorage.clear();
    this.#end('');
  }

  /** Follows a Sign out in another tab, if there has been one. */
  followSignOut() {
    if (!this.me || localStorage.getItem(signOutItem) === this.#lastSignOut) return;
    sessionStorage.clear();
    this.#end('You signed out in another tab.');
  }

  /** Whether the key's time is up. A phone gets no refusal then, since its listener has closed. */
  get expired(): boolean {
    return this.me?.expires_at !== undefined && Date.parse(this.me.expires_at) <= Date.now();
  }

  /** Signs out because a key no longer works. Drafts stay, for when the same person is back. */
  lose(key: string) {
    if (this.remembered === key) localStorage.removeItem(keyItem);
    this.#end(`You were signed out: ${this.#whyLost()}`);
  }

  #whyLost(): string {
    if (!this.me) return 'your key was revoked or has expired. Ask an admin for a new one.';
    if (this.me.name === 'owner') return 'the owner’s key was replaced. Open the link that Rejoin printed.';
    return `the key “${this.me.name}” ${this.expired ? 'has expired' : 'was revoked'}. Ask an admin for a new one.`;
  }

  #end(why: string) {
    [this.key, this.me, this.whyOut] = ['', undefined, why];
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
