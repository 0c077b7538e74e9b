// Engines: pulumi
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:https";
import { join } from "node:path";
import { releaseProvider } from "@iac-interop/provider-release";
import { engineEnv, readFiles, tempDir } from "@iac-interop/testbed";
import { makeCredentials, PLATFORM } from "@iac-interop/tf-bridge/internal";
import { execa } from "execa";
import { afterAll, beforeAll, expect, test } from "vitest";
import hooks from "../src/provider.ts";
import { entry, header, source, workplace } from "./tools.ts";

const [outDir, keyring] = [tempDir("release"), { GNUPGHOME: tempDir("keys") }];
const { certificate, key } = makeCredentials();
const options = { entry, outDir, namespace: "example.com/acme", signingKey: "releases@example.com", env: keyring };
let server, url, assets;

/** Any static web server will do, if it gives JSON its content type. */
function serve(request, response) {
  const file = join(outDir, "site", request.url);
  if (!existsSync(file)) return response.writeHead(404).end();
  response.setHeader("content-type", file.endsWith(".json") ? "application/json" : "application/octet-stream");
  response.end(readFileSync(file));
}

beforeAll(async () => {
  const generate = ["--batch", "--passphrase=", "--quick-generate-key", options.signingKey, "rsa2048"];
  await execa("gpg", generate, { env: keyring });
  await releaseProvider({ ...hooks, version: "0.9.0" }, { ...options, platforms: [PLATFORM] });
  assets = await releaseProvider(hooks, options);
  await once((server = createServer({ cert: certificate, key }, serve).listen(0, "127.0.0.1")), "listening");
  url = `https://localhost:${server.address().port}`;
});
afterAll(async () => {
  server?.close();
  await execa("gpgconf", ["--kill", "gpg-agent"], { env: keyring });
});

async function installing(settings) {
  const place = await workplace();
  place.write("certificate.pem", certificate);
  place.write("cli.tfrc", settings);
  place.write("main.tf", `${header(place.api)}output "host" { value = provider::hooks::host_of("http://a.test/b") }`);
  Object.assign(place.env, {
    SSL_CERT_FILE: join(place.dir, "certificate.pem"),
    TF_CLI_CONFIG_FILE: join(place.dir, "cli.tfrc"),
    PULUMI_HOME: tempDir(),
  });
  return place;
}

test.each(["tofu", "terraform"])(
  "%s installs it from a registry, with its signature, and from a network mirror",
  async (engine) => {
    const { run, write } = await installing(
      `host "example.com" {\n services = { "providers.v1" = "${url}/v1/providers/" }\n}`,
    );
    expect(await run(engine, "init", "-no-color")).toMatch(
      `Installed ${source} v1.0.0 (${engine === "tofu" ? "" : "self-"}signed, key ID`,
    );
    expect(await run(engine, "apply", "-auto-approve", "-no-color")).toContain('host = "a.test"');

    await run("rm", "-r", ".terraform");
    write("cli.tfrc", `provider_installation {\n network_mirror { url = "${url}/mirror/" }\n}`);
    expect(await run(engine, "init", "-no-color")).toContain(`Installed ${source} v1.0.0`);
    const { versions } = JSON.parse(readFileSync(join(outDir, "site/mirror", source, "index.json"), "utf8"));
    expect(Object.keys(versions)).toEqual(["0.9.0", "1.0.0"]);
  },
);

test("Pulumi installs it from the same site, and gets the schema that the release has", async () => {
  const { run } = await installing("");
  await run("pulumi", "plugin", "install", "resource", "hooks", "1.0.0", "--server", `${url}/releases/hooks/v1.0.0`);
  const served = JSON.parse(await run("pulumi", "package", "get-schema", "hooks@1.0.0"));
  const written = readFileSync(join(outDir, "schema.json"), "utf8");
  expect(Object.keys(served.types)).toEqual(Object.keys(JSON.parse(written).types).sort());
  await expect(written).toMatchFileSnapshot("../expected/schema.json");
});

test("the registry's pages come from the schema", async () => {
  for (const [path, text] of Object.entries(readFiles(join(outDir, "docs"))))
    await expect(text).toMatchFileSnapshot(`../expected/docs/${path}`);
  expect(readdirSync(join(outDir, "docs"))).toEqual(["ephemeral-resources", "functions", "index.md", "resources"]);
});

test("a version can be built again, but not changed, and a wrong key writes nothing", async () => {
  expect(await releaseProvider(hooks, options)).toBe(assets);
  await expect(releaseProvider(hooks, { ...options, platforms: [PLATFORM] })).rejects.toThrow(
    /1\.0\.0 is in .* already/,
  );
  const empty = tempDir();
  await expect(releaseProvider(hooks, { ...options, outDir: empty, signingKey: "nobody" })).rejects.toThrow(
    "was not signed",
  );
  expect(readdirSync(empty)).toEqual([]);
});

test("on a machine with no Node, each engine says so", async () => {
  const { dir, env, plugin, run, write, api } = await workplace();
  write("main.tf", header(api));
  await run("tofu", "init");
  const without = { cwd: dir, env: { ...env, PATH: "/nowhere" }, extendEnv: false };
  const found = async (name) => (await execa("which", [name], { env: engineEnv() })).stdout;
  await expect(execa(await found("tofu"), ["validate", "-no-color"], without)).rejects.toThrow(
    /needs\s+Node\.js\s+20\.19/,
  );
  await expect(execa(await found("pulumi"), ["package", "get-schema", plugin], without)).rejects.toThrow(
    "needs Node.js 20.19",
  );
});
