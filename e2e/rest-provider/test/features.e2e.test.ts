// Engines: pulumi
import { once } from "node:events";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { migrate } from "@iac-interop/migrate";
import { tempDir } from "@iac-interop/testbed";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { header, minimal, source, tools, workplace } from "./tools.ts";

const hook = (name, url, more = "") => `resource "hooks_hook" "${name}" {
  url    = "${url}"
  events = ["push"]
  retry  = { times = 1 }
  ${more}
}
`;

/** A hook that can be made only after its provider's session was renewed. */
const withSession = (api) => `${header(api)}
ephemeral "hooks_session" "run" { seconds = 1 }
provider "hooks" {
  alias    = "signed_in"
  endpoint = "${api.url}"
  token    = ephemeral.hooks_session.run.token
}
`;
const slowHook = hook("slow", "http://slow.test/", "provider = hooks.signed_in");

function expectRenewedAndClosed({ writes, received }) {
  const count = (call) => writes.filter((each) => each === call).length;
  expect(received.find(({ body }) => body?.url.includes("slow")).headers.authorization).toMatch(/^token-of-/);
  expect([count("PUT sessions") > 0, count("DELETE sessions")]).toEqual([true, count("POST sessions")]);
}

/** Starts a plugin by hand, and gives the variable that its first line exports. */
async function debugged(executable, ...args) {
  const plugin = execa(executable, ["--debug", ...args], { reject: false });
  onTestFinished(() => void plugin.kill());
  const [line] = await once(createInterface(plugin.stdout), "line");
  const [, name, value] = /^export (\w+)='?(.*?)'?$/.exec(line);
  return { [name]: value };
}

test.each(["tofu", "terraform"])(
  "%s moves from another type, renews a session, and keeps to a time limit",
  async (engine) => {
    const { api, dir, run, write } = await workplace();
    const apply = (text) => (write("main.tf", text), run(engine, "apply", "-auto-approve", "-no-color"));
    write("main.tf", header(api));
    await run(engine, "init");
    await apply(header(api) + hook("old", minimal.url));

    const state = JSON.parse(readFileSync(join(dir, "terraform.tfstate"), "utf8"));
    const { url: target, ...rest } = state.resources[0].instances[0].attributes;
    Object.assign(state.resources[0], { type: "hooks_webhook", instances: [{ attributes: { ...rest, target } }] });
    write("terraform.tfstate", JSON.stringify(state));
    const moved = `moved {\n from = hooks_webhook.old\n to = hooks_hook.main\n}\n${hook("main", minimal.url)}`;
    expect(await apply(withSession(api) + moved + slowHook)).toContain("1 added, 0 changed, 0 destroyed");
    expectRenewedAndClosed(api);

    const late = hook("late", "http://never.test/", 'timeouts { create = "50ms" }');
    await expect(apply(withSession(api) + moved + slowHook + late)).rejects.toThrow("did not finish within 50 ms");
  },
);

test("Terraform imports by identity, from a provider that was started by hand", async () => {
  const { api, dir, env, executable, run, write } = await workplace();
  Object.assign(env, await debugged(executable, source));
  await fetch(`${api.url}/hooks/mine`, { method: "PUT", body: JSON.stringify({ ...minimal, filter: [], header: [] }) });
  write(
    "main.tf",
    `${header(api)}${hook("main", minimal.url)}import {\n to = hooks_hook.main\n identity = { id = "mine" }\n}`,
  );
  // With no `init`, the engine has no provider of its own to start.
  expect(await run("terraform", "apply", "-auto-approve", "-no-color")).toContain("1 imported, 0 added, 0 changed");
  await run("terraform", "plan", "-detailed-exitcode");
  const [{ instances }] = JSON.parse(readFileSync(join(dir, "terraform.tfstate"), "utf8")).resources;
  expect(instances[0].identity).toEqual({ id: "mine" });
});

test("Pulumi opens a session, calls a function and keeps to a time limit, on a plugin that was started by hand", async () => {
  const place = await workplace();
  const { api, env, plugin, run } = place;
  Object.assign(env, await debugged(plugin));
  rmSync(plugin);
  const { apply } = await tools.Pulumi(place);
  const more = `export const { token } = adapter.ephemeralFunction(hooks, "session")({});
    export const { result } = await pulumi.runtime.invoke("hooks:index/hostOf:hostOf", { hookUrl: "http://a.test/b" }, { version: "1.0.0" });`;
  await apply(minimal, more);
  expect(JSON.parse(await run("pulumi", "stack", "output", "--json"))).toEqual({ token: "[secret]", result: "a.test" });
  const late = apply({ ...minimal, url: "http://never.test/" }, "", { customTimeouts: { update: "1s" } });
  await expect(late).rejects.toThrow("did not finish within 1000 ms");
  expect(api.writes).toContain("DELETE sessions");
});

test("a Pulumi stack moves to Terraform and back, and the host renews a session", async () => {
  const place = await workplace();
  const { api, dir, env } = place;
  const { apply } = await tools.Pulumi(place);
  await apply({
    ...minimal,
    url: "HTTP://Example.test",
    filter: [{ pattern: "a" }],
    header: [{ name: "a", value: "1" }],
  });
  const [left, returned] = [join(tempDir(), "left"), join(tempDir(), "returned")];
  await expect(migrate({ dir, to: "terraform", out: left, env })).rejects.toThrow("--provider-source hooks=");

  const there = await migrate({
    dir,
    to: "terraform",
    out: left,
    env,
    allowPlaintextState: true,
    providerSources: [`hooks=${source}`],
  });
  expect([there.checks.flatMap(({ problems }) => problems), there.verified]).toEqual([[], true]);
  writeFileSync(
    join(left, "session.tf"),
    withSession(api).slice(header(api).length) +
      slowHook.replace("{", "{\n count = var.slow") +
      'variable "slow" { default = 0 }',
  );
  const back = await migrate({ dir: left, out: returned, stack: "dev", env });
  expect([back.checks.flatMap(({ problems }) => problems), back.verified]).toEqual([[], true]);
  expect(api.writes.splice(0).filter((call) => call.endsWith("hooks"))).toEqual(["POST hooks"]);

  await execa("pulumi", ["up", "--yes", "--skip-preview", "--stack=dev", "--config=slow=1"], {
    cwd: returned,
    env,
    extendEnv: false,
  });
  expectRenewedAndClosed(api);
});

test("after a migration, an import by identity goes on adopting", async () => {
  const { api, dir, env, run, write } = await workplace();
  for (const id of ["a", "b"])
    await fetch(`${api.url}/hooks/${id}`, {
      method: "PUT",
      body: JSON.stringify({ ...minimal, filter: [], header: [] }),
    });
  const typo = 'dynamic "filter" {\n for_each = []\n content { pattern = typo.value }\n }';
  const imports = "import {\n for_each = var.ids\n to = hooks_hook.all[each.key]\n identity = { id = each.value }\n}";
  const variable = 'variable "ids" {\n type = set(string)\n default = ["a"]\n}\n';
  write("main.tf", header(api) + variable + hook("all", minimal.url, `for_each = var.ids\n${typo}`) + imports);
  await run("terraform", "init");
  await run("terraform", "apply", "-auto-approve");
  const out = join(tempDir(), "new");
  expect((await migrate({ dir, out, env })).verified).toBe(true);
  const printed = await run(
    "pulumi",
    "--cwd",
    out,
    "up",
    "--yes",
    "--skip-preview",
    "--stack=dev",
    '--config=ids=["a","b"]',
  );
  expect([printed, api.writes]).toEqual([
    expect.stringContaining("An object that exists is imported."),
    ["PUT hooks", "PUT hooks"],
  ]);
});
