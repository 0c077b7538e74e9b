// Engines: pulumi
// One definition settles after one apply under every engine, although its API never returns what it was sent.
import { once } from "node:events";
import { cpSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { packagePlugin } from "@iac-interop/pulumi-adapter/plugin";
import { engineEnv, startLanguageHost, tempDir } from "@iac-interop/testbed";
import { packageProvider } from "@iac-interop/tf-bridge";
import { PLATFORM } from "@iac-interop/tf-bridge/internal";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { linkModules } from "./yard.ts";

const entry = fileURLToPath(new URL("fixtures/hooks.js", import.meta.url));
const identity = { name: "hooks", version: "1.0.0" };

async function startApi() {
  const [hooks, writes] = [new Map(), []];
  let serial = 0;
  const stored = (id, { url, region, events, contacts, note, retry, filter }) => ({
    ...{ id, url: new URL(url).href, region: region ?? "eu", events: events.toSorted(), contacts: contacts ?? [] },
    ...(note && { note }),
    retry: { times: retry.times, waitSeconds: retry.waitSeconds ?? 30 },
    filter: filter.map(({ pattern, filterId }) => ({ pattern, filterId: filterId ?? `${pattern}-${++serial}` })),
  });
  const server = createServer(async (request, response) => {
    const [id, body] = [request.url.slice(1) || `hook-${++serial}`, await text(request)];
    if (request.method !== "GET") writes.push(request.method);
    if (body) hooks.set(id, stored(id, JSON.parse(body)));
    if (request.method === "DELETE") hooks.delete(id);
    response.end(JSON.stringify(hooks.get(id) ?? null));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  return { url: `http://127.0.0.1:${server.address().port}`, only: () => [...hooks.values()][0], writes };
}

async function underTerraform(engine, dir, run) {
  await packageProvider(identity, { entry, namespace: "example.com/acme", outDir: dir, platforms: [PLATFORM] });
  const write = ({ filter, ...inputs }) => {
    const terraform = { required_providers: { hooks: { source: "example.com/acme/hooks" } } };
    const resource = { hooks_hook: { main: { ...inputs, filter } } };
    writeFileSync(join(dir, "main.tf.json"), JSON.stringify({ terraform, resource }));
  };
  write({});
  await run(engine, "init", `-plugin-dir=${dir}`);
  return {
    apply: (inputs) => (write(inputs), run(engine, "apply", "-auto-approve", "-no-color")),
    expectSettled: () => run(engine, "plan", "-detailed-exitcode", "-no-color"),
  };
}

async function underPulumi(_engine, dir, run, env) {
  await packagePlugin(identity, { entry, outDir: join(env.PULUMI_HOME, "plugins") });
  cpSync(entry, join(dir, "hooks.js"));
  linkModules(dir);
  writeFileSync(join(dir, "package.json"), '{ "type": "module", "main": "index.js" }');
  writeFileSync(join(dir, "Pulumi.yaml"), "name: hooks\nruntime: { name: nodejs, options: { typescript: false } }\n");
  await run("pulumi", "stack", "init", "dev");
  const program = (inputs) => `import { resourceClass } from "@iac-interop/pulumi-adapter";
    import hooks from "./hooks.js";
    new (resourceClass(hooks, "hook"))("main", ${JSON.stringify(inputs)});`;
  return {
    apply(inputs) {
      writeFileSync(join(dir, "index.js"), program(inputs));
      return run("pulumi", "up", "--yes", "--refresh", "--skip-preview");
    },
    expectSettled: () => run("pulumi", "preview", "--refresh", "--expect-no-changes"),
  };
}

test.each([
  ["tofu", underTerraform],
  ["terraform", underTerraform],
  ["pulumi", underPulumi],
])("under %s", async (engine, open) => {
  const [dir, api] = [tempDir("hooks"), await startApi()];
  const plain = { ...engineEnv(), HOOKS_URL: api.url, PULUMI_BACKEND_URL: `file://${tempDir("backend")}` };
  const host = engine === "pulumi" ? await startLanguageHost(plain) : undefined;
  onTestFinished(() => host?.stop());
  const env = host?.env ?? plain;
  const run = async (file, ...args) => (await execa(file, args, { cwd: dir, env, extendEnv: false, all: true })).all;
  const { apply, expectSettled } = await open(engine, dir, run, env);
  const filter = [{ pattern: "a" }, { pattern: "b" }];
  const first = { url: "HTTP://Example.test", events: ["push", "fork"], note: "mine", retry: { times: 1 }, filter };

  expect(await apply(first)).toContain("Notes are no longer shown");
  await expectSettled();
  expect(api.writes.splice(0)).toEqual(["POST"]);

  // The note is removed behind the engine's back, and the second filter becomes another.
  delete api.only().note;
  const second = { ...first, url: "http://example.test/", region: "eu", filter: [filter[0], { pattern: "c" }] };
  await apply(second);
  await expectSettled();
  expect([api.writes.splice(0), api.only()]).toMatchObject([
    ["PUT"],
    { note: "mine", retry: { waitSeconds: 30 }, filter: [{ filterId: "a-2" }, { filterId: "c-4" }] },
  ]);

  await apply({ ...second, region: "us" });
  expect([api.writes, api.only().region]).toEqual([["DELETE", "POST"], "us"]);
});
