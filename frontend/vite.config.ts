import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig } from 'vitest/config';
import { engineGuides } from './guides.plugin.ts';

const runningConsole = { target: 'http://127.0.0.1:7420', ws: true };

export default defineConfig({
  base: './',
  plugins: [svelte(), engineGuides()],
  server: {
    proxy: { '/api/': runningConsole, '/boot.json': runningConsole },
    fs: { allow: ['.', '../docs/engines'] },
  },
  resolve: process.env.VITEST ? { conditions: ['browser'] } : undefined,
  test: { environment: './src/runes.environment.ts' },
  build: {
    // The page's Content-Security-Policy allows no data: URLs.
    assetsInlineLimit: 0,
    cssCodeSplit: false,
    reportCompressedSize: false,
    rolldownOptions: {
      // dist is committed, so a change should alter files and not rename them.
      output: {
        entryFileNames: 'assets/[name].js',
        chunkFileNames: 'assets/[name].js',
        assetFileNames: 'assets/[name][extname]',
      },
    },
  },
});
