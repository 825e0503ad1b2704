import { defineConfig } from "vite";

// The command embeds dist/index.html, dist/editor.js and dist/editor.css, so their names are fixed.
export default defineConfig({
  base: "./",
  build: {
    chunkSizeWarningLimit: 2000,
    modulePreload: false,
    rolldownOptions: {
      output: { entryFileNames: "editor.js", assetFileNames: "editor[extname]" },
      onwarn(warning, warn) {
        // Libraries mark themselves "use client", which means nothing here.
        if (warning.code !== "MODULE_LEVEL_DIRECTIVE") warn(warning);
      },
    },
  },
});
