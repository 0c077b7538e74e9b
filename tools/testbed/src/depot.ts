// Pulumi's prebuilt plugins come from no package registry. So the tests build a provider of their own both ways, as a
// Terraform provider and with Pulumi's real bridge library, and serve its npm package on loopback.
import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { engineFolder } from "./engines.ts";

export const PLUGIN = "pulumi-resource-depot";
const TARBALL = "depot-pulumi-3.0.0.tgz";

export interface Depot {
  /** The given environment, in which Pulumi has the plugin `depot` 3.0.0, and npm finds `@depot/pulumi`. */
  readonly env: Record<string, string>;
  stop(): void;
}

/** Terraform knows the provider as `example/depot` 1.2.0. */
export async function startDepot(env: Record<string, string>): Promise<Depot> {
  const dir = engineFolder("depot");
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
