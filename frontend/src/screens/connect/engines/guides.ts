/** A paragraph, list or table, or else code to copy. */
export type Part = { html: string } | { code: string; label: string };

export interface EngineGuide {
  title: string;
  parts: Part[];
}

// guides.plugin.ts renders these when the console is built.
const files = import.meta.glob<EngineGuide>('../../../../../docs/engines/*.md', {
  eager: true,
  import: 'default',
});

/** Each guide, under the name of its file. */
export const guides = Object.entries(files)
  .map(([path, guide]) => ({ stack: path.replace(/^.*\/|\.md$/g, ''), ...guide }))
  .sort((a, b) => a.title.localeCompare(b.title, 'en'));
