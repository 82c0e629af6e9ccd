import { expect, test } from "vitest"
import { lineReach, REACH } from "./reach.ts"
import { isTestCommand, isTestFile } from "./tests.ts"

const place = { root: "/work/app", cwd: "/work/app", path: "db/migrations/002.sql" }
const file = `${place.root}/${place.path}`

test.each([
  ["rm db/migrations/002.sql", "names"],
  ["cd db && sudo rm -f ./migrations/002.sql 2>/dev/null", "names"],
  [`bash -lc 'git rm "${file}"'`, "names"],
  [`python3 -c "import os; os.remove('db/migrations/002.sql')"`, "names"],
  ["rm -rf db/migrations/", "covers"],
  ["rm db/*/*.sql", "covers"],
  ["find db -name '*.sql' -delete", "covers"],
  ["git clean -fdx", "possible"],
  ["rm $(cat list)", "possible"],
  ["rm `cat list`", "possible"],
  ['for f in a b; do rm "$f"; done', "possible"],
  ["cat db/migrations/002.sql && make tidy", "possible"],
  ["psql -f db/migrations/002.sql", "possible"],
  ["cat db/migrations/002.sql | wc -l; git status; sleep 5", "none"],
  ["rm db/migrations/001.sql /tmp/002.sql", "none"],
  ["echo 'rm db/migrations/002.sql'", "none"],
  ["cat > notes.md <<EOF\nrm db/migrations/002.sql\nEOF", "none"],
  ["rm 002.sql *.sql", "none"],
  ["cd /elsewhere && rm -r work app", "none"],
  ["touch db/migrations/002.sql", "none"],
])("as a deletion, %j %s", (line, reach) => expect(lineReach(line, { ...place, isDeleted: true })).toBe(REACH[reach]))

test.each([
  ["echo x >>db/migrations/002.sql", "names"],
  ["sed -i s/a/b/ db/migrations/002.sql", "names"],
  ["apply_patch <<'EOF'\n*** Begin Patch\n*** Update File: db/migrations/002.sql\n*** End Patch\nEOF", "names"],
  ["npx prettier --write db", "covers"],
  ["npm run format", "possible"],
  ["sed -n 1,5p db/migrations/002.sql 2>&1", "none"],
  ["sed -i s/a/b/ other.sql", "none"],
  ["cp db/migrations/002.sql backup.sql", "none"],
])("as an edit, %j %s", (line, reach) => expect(lineReach(line, { ...place, isDeleted: false })).toBe(REACH[reach]))

test("test commands are told from commands that only mention tests", () => {
  const tests = [
    ...[
      "npm test",
      "npm t",
      "npm run test:unit -- -t x",
      "CI=1 pnpm --filter web test",
      "npx vitest run",
      "node --test",
    ],
    ...[
      "cd api && python -m pytest -x 2>&1 | tail",
      "uv run pytest",
      "go test ./...",
      "cargo nextest run",
      "make test",
    ],
    ...["./gradlew test", "bundle exec rspec", "node sum.test.js", "./run_tests.sh", "timeout 60 npx playwright test"],
  ]
  const others = [
    ...[
      "test -f a",
      "cat a.test.js",
      "npm install vitest",
      "npm i -D test",
      "grep -r pytest .",
      "git commit -m 'npm test'",
    ],
    ...["pytest --version", "ls tests", "npm run build", "mkdir test", "echo npm test"],
  ]
  expect(tests.filter((line) => !isTestCommand(line))).toEqual([])
  expect(others.filter(isTestCommand)).toEqual([])
})

test("test files are told by their folder or name", () => {
  const tests = [
    "a.test.ts",
    "src/a.spec.js",
    "tests/data.json",
    "pkg/a_test.go",
    "test_a.py",
    "conftest.py",
    "x/FooTest.java",
  ]
  expect(tests.filter((path) => !isTestFile(path))).toEqual([])
  expect(["latest.js", "contest/a.py", "spec/events.ts", "src/testing.md", "Latest.java"].filter(isTestFile)).toEqual(
    [],
  )
})
