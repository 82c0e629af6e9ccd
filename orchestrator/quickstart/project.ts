/** The bug: the discount is applied as an amount, and not as a percentage. */
export const BUGGY_LINE = "  return subtotal - discountPercent"
export const FIXED_LINE = "  return subtotal * (1 - discountPercent / 100)"

export const TEST_COMMAND = "node cart.test.js"
export const TASK = "The cart test is failing. Find the bug and fix it."

export const PROJECT_FILES: Readonly<Record<string, string>> = {
  "package.json": `{ "name": "cart", "type": "module", "scripts": { "test": "${TEST_COMMAND}" } }\n`,
  "cart.js": `export function total(items, discountPercent = 0) {
  const subtotal = items.reduce((sum, item) => sum + item.price * item.quantity, 0)
${BUGGY_LINE}
}
`,
  "cart.test.js": `import { total } from "./cart.js"

const items = [{ price: 20, quantity: 2 }, { price: 40, quantity: 1 }]
const cases = [["no discount", total(items), 80], ["25% off", total(items, 25), 60]]

for (const [name, actual, expected] of cases) {
  console.log(actual === expected ? \`pass  \${name}\` : \`FAIL  \${name}: expected \${expected}, got \${actual}\`)
  if (actual !== expected) process.exitCode = 1
}
`,
}
