import { render } from "preact"
import { App } from "./app.tsx"
import { watchModel } from "./source.ts"

const root = document.getElementById("root") as HTMLElement

watchModel((model, following) => render(<App model={model} following={following} />, root)).catch((cause) => {
  root.textContent = `This page's data cannot be read (${cause}). The file may be cut short: export it again.`
})
