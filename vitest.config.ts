import { defineConfig } from "vitest/config"

const project = (name: string, include: string[], testTimeout: number) => ({
  test: { name, include, testTimeout, hookTimeout: testTimeout },
})

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      project("unit", ["{spec,services,orchestrator}/**/*.test.ts"], 60_000),
      project("e2e", ["fixtures/e2e/**/*.test.ts"], 180_000),
      project("real", ["fixtures/real/*.test.ts"], 600_000),
      project("install", ["fixtures/install/*.test.ts"], 600_000),
    ],
  },
})
