// Engines: pulumi
// Many small cases in one root, which OpenTofu and the migrated program both change once.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openWorkbench } from "@iac-interop/e2e-terraform-to-pulumi/workbench";
import { readFiles } from "@iac-interop/testbed";
import { afterAll, beforeAll, expect, test } from "vitest";
import { copyCase, migrated } from "./migrated.ts";

const MODULES = {
  "same-name": "v = var.v",
  "trigger-on-growth": "n = var.n",
  "trigger-same-id": "n = var.n",
  "secret-trigger": "v = var.v\nn = var.k\npw = var.pw",
  "ignore-key-of-object": "n = var.n",
  "ignore-star-key": "n = var.n",
  "waits-for-one-instance": "n = var.n",
  "unused-provider": "",
};
const DAY_TWO = {
  v: "two",
  names: ["a", "c"],
  sites: { new: "site.conf" },
  n: 3,
  k: 1,
  adopt: { a: "existingA", b: "existingB" },
};

let bench, it, planned, previewed, done, logs;

function actions(steps) {
  const all = {};
  for (const { op, urn } of steps.filter(({ urn }) => /:index\/[^$]*$/.test(urn.split("::")[2]))) {
    const [, , type, own] = urn.split("::");
    const name = `${type.split("$").at(-1).split(":")[0]} ${own}`;
    if (/^(create|update|delete|replace)$/.test(op)) all[name] = op;
    // An instance that is deleted ahead of a replacement, and is then not declared, has only this step.
    if (op === "delete-replaced") all[name] ??= "delete";
  }
  return all;
}

beforeAll(async () => {
  bench = await openWorkbench({ cloud: false });
  function prepare(dir) {
    for (const name of Object.keys(MODULES)) copyCase(name, join(dir, name));
    const calls = Object.entries(MODULES).map(
      ([name, given]) => `module "${name}" {\nsource = "./${name}"\n${given}\n}\n`,
    );
    const output = 'output "waited" { value = module.waits-for-one-instance.waited_for_slow }\n';
    writeFileSync(join(dir, "modules.tf"), calls.join("") + output);
  }
  it = await migrated(bench, "order-and-import", { prepare });
  await it.tofu("plan", "-var-file=day2.tfvars", "-out=plan");
  const changes = JSON.parse(await it.tofu("show", "-json", "plan")).resource_changes.filter(
    ({ mode }) => mode === "managed",
  );
  planned = Object.fromEntries(
    changes.flatMap(({ address, type, change: { actions, importing } }) => {
      const name = `${type.split("_")[0]} ${address.replaceAll("module.", "").replace(`${type}.`, "")}`;
      const action = importing ? "create" : actions.length > 1 ? "replace" : actions[0];
      return action === "no-op" ? [] : [[name, action]];
    }),
  );
  await it.pulumi(["config", "set", "--secret", "pw"], { input: "second-password-222" });
  previewed = actions(JSON.parse(await it.pulumi(["preview", "--json", ...it.config(DAY_TWO)])).steps);
  const [events] = await Promise.all([
    it.pulumi(["up", "--yes", "--skip-preview", "--json"]),
    it.tofu("apply", "-var-file=day2.tfvars", "plan"),
  ]);
  done = actions(events.match(/^\{.*/gm).flatMap((line) => JSON.parse(line).resOutputsEvent?.metadata ?? []));
  logs = { tofu: it.logged(it.source), pulumi: it.logged() };
});
afterAll(() => bench?.stop());

test("the program type-checks, and needs no note", async () => {
  expect(await bench.run(it.out, "npx", ["tsc"], { reject: false })).toBe("");
  expect(it.report.notes).toEqual([]);
});

test("the preview and the update both have OpenTofu's plan", () => {
  expect(planned).toMatchObject({ "null g15_b": "replace", "random ignore-star-key.star": "replace" });
  for (const kept of ["same-name.server", "trigger-on-growth.db", "ignore-key-of-object.object", "g5_db"])
    expect(planned).not.toHaveProperty([`terraform ${kept}`]);
  expect(previewed).toEqual(planned);
  expect(done).toEqual(planned);
});

test("a shifted index and a renamed key leave their files", () => {
  expect(readFiles(join(it.out, "users"))).toEqual({ "a.txt": "a", "c.txt": "c" });
  expect(readFileSync(join(it.out, "sites/site.conf"), "utf8")).toBe("hello");
  expect(existsSync(join(it.out, "config.txt"))).toBe(true);
});

test("the same provisioners run", () => {
  expect(logs.pulumi.toSorted()).toEqual(logs.tofu.toSorted());
  expect(logs.pulumi).toEqual(expect.arrayContaining(["deploy", "drain 1"]));
});

test.each([
  ["g3_child", "g3_parent"],
  ["g9_member1", "g9_pool"],
  ["g10_b", "g10_a"],
  ["g15_b", "g15_a"],
  ["g16_inner", "g16_first"],
])("%s is deleted before %s", (dependent, needed) => {
  const pair = [`destroy ${dependent}`, `destroy ${needed}`];
  for (const log of Object.values(logs)) expect(log.filter((line) => pair.includes(line))).toEqual(pair);
});

test("the outputs are OpenTofu's, with a new import and a wait for every instance", async () => {
  const outputs = JSON.parse(await it.pulumi(["stack", "output", "--json"]));
  expect(outputs.o).toEqual(JSON.parse(await it.tofu("output", "-json", "o")));
  expect(outputs).toMatchObject({ waited: true, o: { g11: { b: "existingB" } } });
});

test("the next preview is empty, and a destroy runs the provisioners with no program", async () => {
  await it.pulumi(["preview", "--expect-no-changes"]);
  await Promise.all([
    it.pulumi(["destroy", "--yes", "--skip-preview"]),
    it.tofu("destroy", "-auto-approve", "-var-file=day2.tfvars"),
  ]);
  expect(it.logged().sort()).toEqual(it.logged(it.source).sort());
});
