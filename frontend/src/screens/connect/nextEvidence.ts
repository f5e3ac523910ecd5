import type { Schemas } from '../../api/client';

/** Each piece of evidence not yet sent, with the findings that need it. The most needed is first. */
export function wishes(findings: Schemas['DiagnoseCoverage'][]): { send: string; helps: string[] }[] {
  const sends = new Set(findings.flatMap(({ send = [] }) => send));
  const needing = (send: string) => findings.filter((finding) => finding.send?.includes(send));
  return [...sends]
    .map((send) => ({ send, helps: needing(send).map(({ title }) => title) }))
    .sort((a, b) => b.helps.length - a.helps.length);
}
