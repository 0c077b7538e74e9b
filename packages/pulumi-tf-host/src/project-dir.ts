import { existsSync } from "node:fs";
import { dirname, join } from "node:path";

/** The folder of `Pulumi.yaml`. The engine starts a program and its plugins in the folder of `main`, which can be below that. */
export function projectDir(): string {
  for (let dir = process.cwd(); dir !== dirname(dir); dir = dirname(dir))
    if (["Pulumi.yaml", "Pulumi.yml"].some((name) => existsSync(join(dir, name)))) return dir;
  return process.cwd();
}
