import { cpSync, linkSync, mkdirSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { depotSource, folderOf } from "./catalog.js";
import { PLUGIN } from "./depot.ts";
import { goBuild, run } from "./installers.ts";
import { mirror, platform, registryHosts } from "./layout.js";

/** It shares the bridge's Go module, and so all that has been compiled for that. */
export async function buildDepot(dir: string): Promise<void> {
  cpSync(depotSource, dir, { recursive: true });
  for (const name of ["go.mod", "go.sum"]) cpSync(join(folderOf("bridge"), name), join(dir, name));
  await goBuild(dir, ".", PLUGIN);
  await run(join(dir, "bin", PLUGIN), ["generate", "bin"], dir);

  const pkg = join(dir, "bin", "package");
  const require = createRequire(import.meta.url);
  symlinkSync(dirname(dirname(require.resolve("typescript/package.json"))), join(pkg, "node_modules"));
  const files = readdirSync(pkg).flatMap((name) => (name.endsWith(".ts") ? name : []));
  const flags = "--ignoreConfig --noCheck --declaration --module nodenext --target es2022 --outDir built".split(" ");
  await run(process.execPath, [require.resolve("typescript/bin/tsc"), ...flags, ...files], pkg);
  cpSync(join(pkg, "package.json"), join(pkg, "built", "package.json"));
  await run("npm", ["pack", "--ignore-scripts", "--pack-destination", dir], join(pkg, "built"));

  for (const host of registryHosts) {
    const link = join(mirror, host, "example/depot/1.2.0", platform, "terraform-provider-depot_v1.2.0");
    mkdirSync(dirname(link), { recursive: true });
    rmSync(link, { force: true });
    linkSync(join(dir, "bin", PLUGIN), link);
  }
}
