import { createHash } from "node:crypto";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { createServer as createSecureServer } from "node:https";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { tempDir } from "@iac-interop/testbed";
import { ZipFile } from "yazl";
import { PLATFORM } from "../src/internal.ts";
import { makeCredentials } from "../src/plugin/certificate.ts";

export const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");
export const OTHER_PLATFORM = "plan9_arm";
export const OTHER_SUM = sha256("an archive for another platform");

export function zip(files) {
  const archive = new ZipFile();
  for (const [name, bytes] of Object.entries(files))
    archive.addBuffer(Buffer.from(bytes), name, { mode: 0o100755, compressionLevel: 1 });
  archive.end();
  return buffer(archive.outputStream);
}

/**
 * A registry on loopback with one provider, whatever name it is asked for under, and a network mirror of it at
 * `/mirror/`. `archives` are by version. What is in `swapped` is served in their place, under their sums.
 */
export async function startRegistry({ secure = false } = {}) {
  const [archives, swapped, requests] = [new Map(), new Map(), []];
  const settings = { token: undefined, failures: 0 };
  const fileOf = (version, platform = PLATFORM) => `terraform-provider-random_${version}_${platform}.zip`;

  function answer(path, url) {
    if (path === "/.well-known/terraform.json") return { "providers.v1": "/v1/providers/" };
    const versions = [...archives.keys()];
    const platforms = [PLATFORM, OTHER_PLATFORM].map((each) => ({ os: each.split("_")[0], arch: each.split("_")[1] }));
    if (path.endsWith("/versions"))
      return { versions: versions.map((version) => ({ version, protocols: ["5.0"], platforms })) };
    if (path.endsWith("/index.json")) return { versions: Object.fromEntries(versions.map((version) => [version, {}])) };
    const version = versions.find((each) => path.includes(`/${each}/`) || path.endsWith(`/${each}.json`));
    if (!version) return undefined;
    const sums = { [PLATFORM]: sha256(archives.get(version)), [OTHER_PLATFORM]: OTHER_SUM };
    const files = `${url}/files/${version}`;
    if (path.endsWith(".zip")) return swapped.get(version) ?? archives.get(version);
    if (path.endsWith("/sums.sig")) return Buffer.from("unsigned");
    if (path.endsWith("/sums"))
      return Buffer.from(
        Object.entries(sums)
          .map(([platform, sum]) => `${sum}  ${fileOf(version, platform)}\n`)
          .join(""),
      );
    if (path.endsWith(".json"))
      return { archives: { [PLATFORM]: { url: `${files}/a.zip`, hashes: [`zh:${sums[PLATFORM]}`] } } };
    const [os, arch] = path.split("/").slice(-2);
    return {
      protocols: ["5.0"],
      os,
      arch,
      filename: fileOf(version, `${os}_${arch}`),
      download_url: `${files}/a.zip?signature=marker-signed`,
      shasums_url: `${files}/sums`,
      shasums_signature_url: `${files}/sums.sig`,
      shasum: sums[`${os}_${arch}`],
      signing_keys: { gpg_public_keys: [] },
    };
  }

  function serve({ url: target, headers }, response) {
    const path = target.split("?")[0];
    requests.push({ path, authorization: headers.authorization });
    if (settings.failures > 0 && settings.failures--) return response.writeHead(503).end();
    if (settings.token && !path.startsWith("/files/") && headers.authorization !== `Bearer ${settings.token}`)
      return response.writeHead(401).end();
    const body = answer(path, url);
    if (body === undefined) return response.writeHead(404).end();
    if (Buffer.isBuffer(body)) return response.end(body);
    response.setHeader("content-type", "application/json").end(JSON.stringify(body));
  }

  const { certificate, key } = makeCredentials();
  const certificateFile = join(tempDir("registry"), "certificate.pem");
  writeFileSync(certificateFile, certificate);
  const server = secure ? createSecureServer({ cert: certificate, key }, serve) : createServer(serve);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const host = `${secure ? "localhost" : "127.0.0.1"}:${server.address().port}`;
  const url = `${secure ? "https" : "http"}://${host}`;
  return {
    host,
    url,
    certificateFile,
    archives,
    swapped,
    requests,
    settings,
    stop: () => server.close().closeAllConnections(),
  };
}
