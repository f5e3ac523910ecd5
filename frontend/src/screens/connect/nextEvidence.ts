interface Needy {
  title: string;
  send?: string[];
}

/** Each piece of evidence not yet sent, with the promises and findings that need it. The most needed is first. */
export function nextEvidence(promises: Needy[], findings: Needy[]) {
  const sends = new Set([...promises, ...findings].flatMap(({ send = [] }) => send));
  const needing = (all: Needy[], send: string) =>
    all.filter((one) => one.send?.includes(send)).map(({ title }) => title);
  return [...sends]
    .map((send) => ({ send, promises: needing(promises, send), findings: needing(findings, send) }))
    .sort((a, b) => b.promises.length - a.promises.length || b.findings.length - a.findings.length);
}
