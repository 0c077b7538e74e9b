// Pulumi's prebuilt plugins come from no package registry. So the tests build a provider of their own both ways, as a
// Terraform provider and with Pulumi's real bridge library, and serve its npm package on loopback.
import { createHash } from "node:crypto";
import { once } from "node:events";
import { cpSync, linkSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import type { AddressInfo } from "node:net";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { mirror, platform, prefix, registryHosts, versions } from "./layout.ts";

const source = fileURLToPath(new URL("../depot", import.meta.url));

/** A change to its source builds it again. */
export const depotBuild: string = readdirSync(source)
  .sort()
  .reduce((hash, name) => hash.update(readFileSync(join(source, name))), createHash("sha256"))
  .digest("hex")
  .slice(0, 12);

const [PLUGIN, TARBALL] = ["pulumi-resource-depot", "depot-pulumi-3.0.0.tgz"];

type Run = (command: string, args: string[], cwd?: string) => Promise<void>;

/** It shares the bridge's Go module, and so all that has been compiled for that. */
export async function buildDepot(dir: string, run: Run): Promise<void> {
  cpSync(source, dir, { recursive: true });
  for (const name of ["go.mod", "go.sum"]) cpSync(join(prefix("bridge", versions.bridge), name), join(dir, name));
  await run("go", ["build", "-mod=mod", "-o", join("bin", PLUGIN), "."], dir);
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

export interface Depot {
  /** The given environment, in which Pulumi has the plugin `depot` 3.0.0, and npm finds `@depot/pulumi`. */
  readonly env: Record<string, string>;
  stop(): void;
}

/** Terraform knows the provider as `example/depot` 1.2.0. */
export async function startDepot(env: Record<string, string>): Promise<Depot> {
  const dir = prefix("depot", depotBuild);
  const folder = join(env.PULUMI_HOME!, "plugins", "resource-depot-v3.0.0");
  mkdirSync(folder, { recursive: true });
  symlinkSync(join(dir, "bin", PLUGIN), join(folder, PLUGIN));

  const tarball = readFileSync(join(dir, TARBALL));
  const manifest = JSON.parse(readFileSync(join(dir, "bin/package/package.json"), "utf8")) as { name: string };
  const server = createServer((request, response) => {
    if (request.url!.endsWith(".tgz")) return void response.end(tarball);
    const integrity = `sha512-${createHash("sha512").update(tarball).digest("base64")}`;
    const release = { ...manifest, dist: { tarball: `http://${request.headers.host}/${TARBALL}`, integrity } };
    const all = { name: manifest.name, "dist-tags": { latest: "3.0.0" }, versions: { "3.0.0": release } };
    response
      .writeHead(200, { "content-type": "application/json", "cache-control": "no-store" })
      .end(JSON.stringify(all));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const registry = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  return { env: { ...env, "npm_config_@depot:registry": registry }, stop: () => void server.close() };
}
