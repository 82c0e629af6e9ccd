import type { JSX } from "preact"

const PATHS = {
  play: "M5 3.5v9l7.5-4.5z",
  pause: "M5.5 3.5v9M10.5 3.5v9",
  theme: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2zM8 2v12M8 5l4-1M8 8.5l5.5-1.5M8 12l5.5-2",
  keys: "M2 4h12v8H2zM5 9.5h6M4.5 6.5h.5M7.75 6.5h.5M11 6.5h.5",
  fork: "M4.5 2.5v11M11.5 2.5v2c0 3.5-7 2-7 6",
  back: "M10 3 5 8l5 5",
}

export const Icon = ({ name }: { name: keyof typeof PATHS }): JSX.Element => (
  <svg class={`icon ${name}`} viewBox="0 0 16 16" aria-hidden="true">
    <path d={PATHS[name]} />
  </svg>
)
