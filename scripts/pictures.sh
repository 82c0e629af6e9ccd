#!/usr/bin/env bash
# Makes docs/viewer.png and docs/card.png from a new recording of Claude Code. Run `npm run test:real` once before.
set -euo pipefail
cd "$(dirname "$0")/.."

npm run --silent build
# The page uses Inter where it is installed, and the build has a copy.
bash fixtures/real/offline.sh env PICTURES="$PWD/docs" sh -c 'ln -s "$PWD/dist/cards" ~/.fonts && exec "$@"' sh \
  node node_modules/vitest/vitest.mjs run --project real fixtures/real/viewer-claude.test.ts
