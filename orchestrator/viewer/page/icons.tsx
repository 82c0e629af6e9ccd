import type { JSX } from "preact"

const PATHS = {
  play: "M5 3.5v9l7.5-4.5z",
  pause: "M5.5 3.5v9M10.5 3.5v9",
  theme: "M13.5 9.5A5.8 5.8 0 1 1 6.5 2.5a5 5 0 0 0 7 7z",
  keys: "M2 4h12v8H2zM5 9.5h6M4.5 6.5h.5M7.75 6.5h.5M11 6.5h.5",
  fork: "M4.5 2.5v11M11.5 2.5v2c0 3.5-7 2-7 6",
  back: "M10 3 5 8l5 5",
}

export const Icon = ({ name }: { name: keyof typeof PATHS }): JSX.Element => (
  <svg class={`icon ${name}`} viewBox="0 0 16 16" aria-hidden="true">
    <path d={PATHS[name]} />
  </svg>
)
