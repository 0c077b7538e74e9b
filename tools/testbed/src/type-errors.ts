import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";

/** What a strict TypeScript compiler says of a file: nothing, if it is sound. Packages are seen as they are built. */
export function typeErrors(file: string): string {
  const compiler = createRequire(import.meta.url).resolve("typescript/bin/tsc");
  const flags =
    "--ignoreConfig --noEmit --strict --skipLibCheck --allowImportingTsExtensions --target es2023 --module nodenext --types node";
  const { stdout, stderr } = spawnSync(process.execPath, [compiler, ...flags.split(" "), file], { encoding: "utf8" });
  return stdout + stderr;
}
