import { Marked, type Tokens } from 'marked';
import type { Plugin } from 'vite';
import type { EngineGuide, Part } from './src/screens/connect/engines/guides.ts';

const markdown = new Marked({
  renderer: {
    // The console holds the guides, and not the rest of the manual.
    link({ href, tokens }) {
      const text = this.parser.parseInline(tokens);
      const [, stack] = /^([\w-]+)\.md/.exec(href) ?? [];
      return stack ? `<a data-stack="${stack}">${text}</a>` : text;
    },
    // The screen has two levels of its own above a guide's.
    heading({ depth, tokens }) {
      return `<h${depth + 2}>${this.parser.parseInline(tokens)}</h${depth + 2}>`;
    },
  },
});

/** A block that is a whole file names it in a comment on its first line. */
function codePart({ text, lang }: Tokens.Code): Part {
  const [, file] = /^(?:\/\/|#) (\S+\.\w+)\n/.exec(text) ?? [];
  return { code: text, label: file ?? (lang === 'sh' ? 'command' : 'code') };
}

function readGuide(source: string): EngineGuide {
  const [title, ...blocks] = markdown.lexer(source).filter(({ type }) => type !== 'space');
  return {
    title: (title as Tokens.Heading).text,
    parts: blocks.map((block) =>
      block.type === 'code' ? codePart(block as Tokens.Code) : { html: markdown.parser([block]) },
    ),
  };
}

/** Lets the console import the guides in docs/engines, so that it and the manual show the same text. */
export const engineGuides = (): Plugin => ({
  name: 'engine-guides',
  transform: {
    filter: { id: /\.md$/ },
    handler: (source) => ({ code: `export default ${JSON.stringify(readGuide(source))}`, map: null }),
  },
});
