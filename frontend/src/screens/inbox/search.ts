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
