/** The search term for exactly one value of a field. */
export function term(field: string, value: string | number | boolean): string {
  const quoted = (text: string) => (/^\w[\w.-]*$/.test(text) && !text.includes('..') ? text : quote(text));
  return `${quoted(field)}:${quoted(String(value))}`;
}

const quote = (text: string) => `"${text.replace(/["\\]/g, '\\$&')}"`;

/** The space-separated terms of a search. A quotation stays whole. */
export function termsOf(search: string): string[] {
  return search.match(/(?:[^\s"]|"(?:\\.|[^"\\])*"?)+/g) ?? [];
}

/** The search with a term added, or without it if it was there. */
export function toggleTerm(search: string, wanted: string): string {
  const terms = termsOf(search);
  return (terms.includes(wanted) ? terms.filter((other) => other !== wanted) : [...terms, wanted]).join(' ');
}

/** The search as the API needs it, with its dates in the zone that times are shown in. */
export function inViewersZone(search: string): string {
  const hasDate = termsOf(search).some((term) => /^-?(at|date|since|after|before):.*\d-\d/i.test(term));
  return hasDate ? `timezone:${Intl.DateTimeFormat().resolvedOptions().timeZone} ${search}` : search;
}

/**
 * Puts a completion in a search. `taken` replaces the text up to the caret, and ends in ":" for a field
 * or " " for a value. The rest of the name or value under the caret goes, and all else stays.
 */
export function completed(search: string, caret: number, taken: string): string {
  const rest = search.slice(caret);
  if (termsOf(`${search.slice(0, caret)}|`).at(-1) === '|') {
    return `${taken}${taken.endsWith(':') && /^\S/.test(rest) ? ' ' : ''}${rest}`;
  }
  const inQuotes = search.slice(0, caret).replace(/\\./g, '').split('"').length % 2 === 0;
  const after = inQuotes ? rest.replace(/^(?:\\.|[^"\\])*"?/, '') : rest;
  if (taken.endsWith(':')) return taken + after.replace(/^[^\s:]*:?/, '');
  const next = after.replace(/^(?:"(?:\\.|[^"\\])*"?|[^\s,])*/, '');
  return next.startsWith(',') ? taken.trimEnd() + next : taken + next.trimStart();
}
