import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

// This condition sends imports of workspace packages to their source. Programs that a test starts run the build.
const conditions = ["@iac-interop/source"];

export default defineConfig({
  resolve: { conditions },
  ssr: { resolve: { conditions } },
  test: {
    include: ["**/test/**/*.test.ts"],
    globalSetup: [fileURLToPath(new URL("scripts/temp-root.mjs", import.meta.url))],
    setupFiles: [fileURLToPath(new URL("scripts/seed-properties.mjs", import.meta.url))],
    // Most of the time goes to waiting on engines, so even two cores take two files at once.
    maxWorkers: Math.min(availableParallelism(), 4),
    // Real engines on a busy two-core machine. No test measures time.
    testTimeout: 600_000,
    hookTimeout: 900_000,
  },
});
