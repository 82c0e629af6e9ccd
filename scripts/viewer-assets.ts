// What the viewer and the cards read from dist/ when they run.
import type { BuildOptions } from "esbuild"

/** The page, and the files that draw a card. They pass through the bundler so that their licences are collected too. */
export const VIEWER_BUNDLES: BuildOptions[] = [
  {
    outdir: "dist/viewer",
    entryPoints: { page: "orchestrator/viewer/page/main.tsx", style: "orchestrator/viewer/page/styles/index.css" },
    platform: "browser",
    format: "iife",
    target: ["chrome123", "firefox120", "safari17.5"],
    banner: {},
  },
  {
    outdir: "dist/cards",
    entryNames: "[name]",
    entryPoints: [
      "node_modules/@resvg/resvg-wasm/index_bg.wasm",
      "node_modules/@expo-google-fonts/inter/400Regular/Inter_400Regular.ttf",
      "node_modules/@expo-google-fonts/inter/600SemiBold/Inter_600SemiBold.ttf",
      "node_modules/dejavu-fonts-ttf/ttf/DejaVuSansMono.ttf",
    ],
    loader: { ".wasm": "copy", ".ttf": "copy" },
  },
]
