import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig } from 'vite';

const runningConsole = { target: 'http://127.0.0.1:7420', ws: true };

export default defineConfig({
  base: './',
  plugins: [svelte()],
  server: { proxy: { '/api/': runningConsole, '/boot.json': runningConsole } },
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
