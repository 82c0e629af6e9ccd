// The colours of the page and the cards, each as [light, dark].
const PALETTE = {
  page: ["#f7f8fa", "#0d1016"],
  panel: ["#ffffff", "#151922"],
  sunken: ["#f0f2f5", "#1d222d"],
  line: ["#e0e3e9", "#282e3b"],
  text: ["#191d26", "#e6e9ef"],
  muted: ["#626a7a", "#949db0"],
  accent: ["#3558d6", "#7f9cff"],
  good: ["#177a3d", "#52c97d"],
  bad: ["#cc2936", "#ff727b"],
  warn: ["#946200", "#e5b450"],
  model: ["#7444d6", "#b295ff"],
  tool: ["#1668c7", "#62aaff"],
  shell: ["#087a76", "#3fcdc0"],
  file: ["#a85c00", "#f0a94b"],
  mcp: ["#b83080", "#f58ac5"],
  agent: ["#587812", "#a9cf5b"],
} as const

export type Theme = "light" | "dark"
export type Colours = Readonly<Record<keyof typeof PALETTE, string>>

export const coloursOf = (theme: Theme): Colours =>
  Object.fromEntries(Object.entries(PALETTE).map(([name, pair]) => [name, pair[theme === "dark" ? 1 : 0]])) as Colours

export const PALETTE_CSS = `:root{${Object.entries(PALETTE)
  .map(([name, pair]) => `--${name}:light-dark(${pair})`)
  .join(";")}}`
