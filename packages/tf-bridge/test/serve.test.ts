// The plugin's process and its connection. tools/conformance runs a served provider under the engines.
import { once } from "node:events";
import { existsSync } from "node:fs";
import { connect } from "node:http2";
import { dirname } from "node:path";
import { createInterface } from "node:readline";
import { connect as connectTls } from "node:tls";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { expect, it, onTestFinished } from "vitest";
import { packageProvider } from "../src/index.ts";
import { makeCredentials } from "../src/plugin/certificate.ts";
import { MAGIC_COOKIE, parseHandshake } from "../src/plugin/handshake.ts";

const script = `
  import { defineProvider } from "@iac-interop/core-resources";
  import { serveProvider } from "@iac-interop/tf-bridge";
  console.log("printed");
  if (process.argv[1] === "serve") serveProvider(defineProvider({ name: "none", version: "1.0.0" }));`;
const cwd = fileURLToPath(new URL("..", import.meta.url));
const start = (mode, env) =>
  execa(process.execPath, ["--input-type=module", "-e", script, mode], { cwd, env, reject: false });
const cookie = { TF_PLUGIN_MAGIC_COOKIE: MAGIC_COOKIE };

it("answers only the holder of the engine's certificate, and leaves no socket behind", async () => {
  const engine = makeCredentials();
  const child = start("serve", { ...cookie, PLUGIN_CLIENT_CERT: engine.certificate });
  onTestFinished(() => void child.kill());
  const [line] = await once(createInterface(child.stdout), "line");
  const { target, certificate: ca } = parseHandshake(line);
  const path = target.replace("unix:", "");

  async function call(method, { certificate: cert, key } = {}) {
    const createConnection = () => connectTls({ path, servername: "localhost", ALPNProtocols: ["h2"], ca, cert, key });
    const session = connect("https://localhost", { createConnection }).on("error", () => {});
    const stream = session.request({ ":method": "POST", ":path": method });
    let status = "refused";
    stream.on("trailers", (trailers) => (status = trailers["grpc-status"])).on("error", () => {});
    await new Promise((closed) => stream.on("close", closed).resume().end(Buffer.alloc(5)));
    session.destroy();
    return status;
  }
  const schema = "/tfplugin6.Provider/GetProviderSchema";
  expect([await call(schema), await call(schema, makeCredentials()), await call(schema, engine)]).toEqual([
    "refused",
    "refused",
    "0",
  ]);
  await call("/plugin.GRPCController/Shutdown", engine);
  expect(await child).toMatchObject({ exitCode: 0, stdout: line, stderr: "printed" });
  expect(existsSync(dirname(path))).toBe(false);
});

it("says what it is when run by hand", async () => {
  expect(await start("serve", {})).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("To run it by hand, add --debug"),
  });
});

it("leaves the output of a program that a provider started, and that serves nothing", async () => {
  expect((await start("other", cookie)).stdout).toBe("printed");
});

it("is not packaged for an address or a platform that no engine could use", async () => {
  const [provider, options] = [
    { name: "a", version: "1.0.0" },
    { entry: "a.js", outDir: "out" },
  ];
  await expect(packageProvider(provider, { ...options, namespace: "acme" })).rejects.toThrow("example.com/acme");
  await expect(
    packageProvider(provider, { ...options, namespace: "a.b/c", platforms: ["windows_amd64"] }),
  ).rejects.toThrow("not a platform that runs scripts");
});
