import type { Tone } from './tone';

interface Toast {
  message: string;
  tone: Tone;
  link?: { label: string; href: string };
}

const mostShown = 3;
const shownForMs = 6000;

class Toasts {
  shown = $state.raw<Toast[]>([]);

  add(toast: Toast) {
    const others = this.shown.filter(
      ({ message, link }) => message !== toast.message || link?.href !== toast.link?.href,
    );
    this.shown = [...others, toast].slice(-mostShown);
    if (toast.tone !== 'bad' && !toast.link) setTimeout(() => this.dismiss(toast), shownForMs);
  }

  dismiss(toast: Toast) {
    this.shown = this.shown.filter((other) => other !== toast);
  }
}

export const toasts = new Toasts();

/** Confirms that something was done. With a link, it stays until it is used or dismissed. */
export function toast(message: string, link?: Toast['link']) {
  toasts.add({ message, link, tone: 'good' });
}

/** Shows a failure until it is dismissed. */
export function toastError(error: Error) {
  toasts.add({ message: error.message, tone: 'bad' });
}
