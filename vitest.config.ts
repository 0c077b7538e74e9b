import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

const script = (name: string): string => fileURLToPath(new URL(`scripts/${name}`, import.meta.url));
const WITH_ENGINES = "**/test/*.{engine,e2e}.test.ts";

/** These take longest. One that started last would keep a single core busy long after the others had ended. */
const LONG = /\/(expressions|checks|guards|changes|bad-input|install|round-trip|shop|faults|nested-sets|leave)\./;

class LongFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ moduleId }: TestSpecification): number => (LONG.test(moduleId) ? 0 : 1);
    return (await super.sort(files)).sort((a, b) => rank(a) - rank(b));
  }
}

function project(test: object): object {
  // This condition sends imports of workspace packages to their source.
  const resolve = { conditions: ["@iac-interop/source"] };
  // Real engines on a busy two-core machine. No test measures time.
  const limits = { testTimeout: 600_000, hookTimeout: 900_000, maxConcurrency: 2 };
  return { resolve, ssr: { resolve }, test: { ...test, ...limits, setupFiles: [script("before-test-file.mjs")] } };
}

export default defineConfig({
  test: {
    projects: [
      // Unit tests share their worker's modules, since loading those again for each file takes longer than most tests.
      project({
        name: "unit",
        include: ["**/test/*.test.ts"],
        exclude: ["**/node_modules", WITH_ENGINES],
        isolate: false,
      }),
      project({ name: "engines", include: [WITH_ENGINES] }),
    ],
    globalSetup: [script("before-tests.mjs")],
    sequence: { sequencer: LongFirst },
    // Most of the time goes to waiting on engines, so even two cores take two files at once.
    maxWorkers: Math.min(availableParallelism(), 4),
  },
});
