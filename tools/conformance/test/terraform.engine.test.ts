import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { get, toJs } from "@iac-interop/core-values";
import { children, dynamicType, formatNumber, formatPath, stepKey } from "@iac-interop/core-values/internal";
import { engineEnv, tempDir } from "@iac-interop/testbed";
import { encodeJson, readState } from "@iac-interop/tf-bridge";
import { beforeAll, describe, expect, it, vi } from "vitest";
import provider from "./fixtures/provider.js";
import { samples } from "./samples.ts";
import { entry, linkModules, terraformProject, TOKEN, withMirror } from "./yard.ts";

let env;
beforeAll(async () => void (env = await withMirror()));

const box = (name, more = "") =>
  `resource "yard_box" "main" {\n name = "${name}"\n shelf { height_cm = 30 }\n ${more}\n}\n`;
const failure = (run) =>
  run.then(
    () => "It did not fail",
    ({ all }) => all.replace(/\s+/g, " "),
  );

/** The attributes in a project's state, with every type and number exact. */
async function exactState(project) {
  const schemas = await provider.schemas();
  const { instances } = readState(project.stateText(), () => schemas);
  return (name) => instances.find(({ address }) => address.name === name).value;
}

describe.each(["tofu", "terraform"])("under %s", (engine) => {
  let project;
  beforeAll(async () => void (project = await terraformProject(engine, env)));

  it("creates, with planned outputs and a write-only input", async () => {
    const output = await project.apply(`${box("first", 'pin = "pin-4711"')}
      data "yard_box_list" "all" { depends_on = [yard_box.main] }
      output "files" { value = data.yard_box_list.all.file_names }
      output "maker" { value = yard_box.main.lock.maker }
      output "parsed" { value = provider::yard::parse_arn(yard_box.main.arn).box_name }`);
    expect(output).toMatch(/arn += "yard:first"/);
    expect(project.cloud.get("first")).toMatchObject({ sizeGb: 1, shelf: [{ heightCm: 30 }], pin: "pin-4711" });
    expect(["files", "maker", "parsed"].map(project.output)).toEqual([["first.json"], "acme", "first"]);
    expect(project.stateText() + output).not.toMatch(/pin-4711|the-yard-token/);
  });

  it("plans no change", async () => {
    expect(await project.run("plan", "-detailed-exitcode")).toContain("No changes");
  });

  it("updates", async () => {
    expect(await project.apply(box("first", "size_gb = 2"))).toContain("0 added, 1 changed, 0 destroyed");
    expect(project.cloud.get("first")).toMatchObject({ sizeGb: 2, revision: 2 });
  });

  it("replaces, and shows no secret of what it destroys", async () => {
    const output = await project.apply(box("second"));
    expect(output).toContain("1 added, 0 changed, 1 destroyed");
    expect(output).not.toContain("code-of-first");
    expect(project.cloud.ids()).toEqual(["second"]);
  });

  it("sees drift, and repairs it", async () => {
    project.cloud.put("second", { ...project.cloud.get("second"), sizeGb: 9 });
    expect(await project.apply(box("second"))).toMatch(/size_gb += 9 -> 1/);
    expect(project.cloud.get("second").sizeGb).toBe(1);
  });

  it("upgrades the state of an older schema", async () => {
    const old = project
      .stateText()
      .replace(/"schema_version": ?1/, '"schema_version":0')
      .replace(/"size_gb": ?1/, '"size_mb":4096');
    writeFileSync(project.stateFile, old);
    expect(await project.run("plan", "-refresh=false")).toMatch(/size_gb += 4 -> 1/);
  });

  it("imports", async () => {
    project.cloud.put("found", { ...project.cloud.get("second"), name: "found" });
    const found = `${box("found").replace("main", "found")}\nimport {\n to = yard_box.found\n id = "found"\n}`;
    expect(await project.apply(box("second") + found)).toContain("1 imported, 0 added, 0 changed, 0 destroyed");
  });

  it("destroys", async () => {
    await project.run("destroy", "-auto-approve");
    expect(project.cloud.ids()).toEqual([]);
  });

  it("keeps in state what a failed handler made", async () => {
    const boxes = ["half", "wrong", "endless"].map((name) => box(name).replace("main", name));
    const output = await failure(project.apply(boxes.join("")));
    expect(output).toContain("revision: Terraform's state cannot hold an infinite number");
    expect(project.instance("endless")).toMatchObject({ status: "tainted", attributes: { revision: null } });
    expect(output).toContain("The lid came off, even with [secret]");
    expect(output).toContain("lock.maker: a string is needed, not a number");
    expect(project.instance("half")).toMatchObject({ status: "tainted", attributes: { id: "half" } });
    expect(project.instance("wrong")).toMatchObject({ status: "tainted", attributes: { id: "wrong", revision: 1 } });
  });

  it("gives the right result in the cases that users have reported", async () => {
    const numbers = [2n ** 63n, 340282346638528859811704183484516925440n, 2n ** 63n - 1n];
    const config = (secret) => `
      resource "yard_shapes" "all" {
        numbers  = [${numbers}]
        blk { bar = "hello" }
        blk { bar = [1] }
        loose    = { a = null }
        triggers = { key = uuid() }
        basket   = [{ fruit = "apple" }, { fruit = "banana", ripe = false }, { fruit = "kumquat" }]
        deep     = { myKey = [{ from_port = 80 }] }
      }
      resource "yard_echo" "hidden" { hidden = { k = sensitive("${secret}") } }`;
    const reported = await terraformProject(engine, env);
    await reported.apply(config("first-secret"));
    const output = await reported.apply(config("second-secret"));
    expect(output).toContain("2 added, 0 changed, 2 destroyed");
    expect(output).not.toMatch(/first-secret|second-secret|key-material/);
    expect(toJs(get((await exactState(reported))("all"), "seen"))).toEqual({
      numbers,
      blk: [{ bar: "hello" }, { bar: [1] }],
      loose: { a: null },
      basket: ["apple", "banana", "kumquat"].map((fruit) => ({ fruit, ripe: fruit !== "banana", weight: 1 })),
      deep: { myKey: [{ fromPort: 80, protocol: "tcp" }] },
    });
  });
});

describe("under tofu", () => {
  it("returns refinements that the plan can use, and keeps those that it is given", async () => {
    const project = await terraformProject("tofu", env);
    project.write(`${box("x-${uuid()}")}
      resource "terraform_data" "sure" {
        count = startswith(yard_box.main.arn, "yard:") && yard_box.main.id != null && startswith(yard_box.main.name, "x-") ? 2 : 0
      }`);
    expect(await project.run("plan")).toContain("3 to add");
  });

  it("places a rule's error, and a function's", async () => {
    const project = await terraformProject("tofu", env);
    project.write(`${box("a", "shelf { height_cm = 0 }")} output "x" { value = provider::yard::parse_arn("no") }`);
    const output = await failure(project.run("plan"));
    expect(output).toContain("4: shelf { height_cm = 0 } shelf[1].height_cm: it must be positive");
    expect(output).toContain("this is not an ARN of the yard");
  });

  it("stops a handler on Ctrl-C, and keeps what it made", async () => {
    const project = await terraformProject("tofu", env);
    project.write(box("slow"));
    const running = project.start("apply", ["-auto-approve"], { detached: true });
    await vi.waitFor(() => expect(project.cloud.ids()).toEqual(["slow"]), { timeout: 120_000 });
    // A terminal signals the whole group, and so the provider too.
    process.kill(-running.pid, "SIGINT");
    expect(await failure(running)).toContain("It was interrupted");
    expect(project.instance("main")).toMatchObject({ status: "tainted", attributes: { id: "slow" } });
  });

  it("runs unbundled from a development override, and logs", async () => {
    const dir = tempDir("dev");
    linkModules(dir);
    mkdirSync(join(dir, "bin"));
    writeFileSync(join(dir, "package.json"), '{ "type": "module" }');
    const script = `#!/usr/bin/env node
      import { serveProvider } from "@iac-interop/tf-bridge";
      import provider from "${pathToFileURL(entry)}";
      serveProvider(provider);`;
    writeFileSync(join(dir, "bin", "terraform-provider-yard"), script, { mode: 0o755 });
    const [config, log] = [join(dir, "dev.tfrc"), join(dir, "log")];
    writeFileSync(config, `provider_installation {\n dev_overrides { "example.com/acme/yard" = "${dir}/bin" }\n}`);
    const settings = { ...engineEnv(), TF_CLI_CONFIG_FILE: config, TF_LOG: "debug", TF_LOG_PATH: log };
    await (await terraformProject("tofu", settings, { init: false })).apply(box("logged"));
    const logged = readFileSync(log, "utf8");
    expect(logged).toMatch(/\[INFO\].*yard_box: Making logged with \[secret\]/);
    expect(logged).toContain("A stray line, before the handshake");
    expect(logged).not.toContain(TOKEN);
  });

  it("brings random values back exact, and one of 10 MB", async () => {
    const project = await terraformProject("tofu", env);
    const cases = samples(60);
    const big = "0123456789".repeat(1_050_000);
    writeFileSync(join(project.dir, "big.txt"), big);
    await project.apply(`resource "terraform_data" "late" {}
      resource "yard_echo" "big" { hidden = [file("big.txt")] }
      ${cases.map((each, i) => `resource "yard_echo" "n${i}" { input = ${hcl(each.value, [], each)} }`).join("\n")}`);
    const state = await exactState(project);
    const text = (value) => encodeJson(value, dynamicType);
    expect(cases.map((_, i) => text(get(state(`n${i}`), "output")))).toEqual(cases.map(({ value }) => text(value)));
    expect(get(state("big"), "hidden_output[0]").data === big).toBe(true);
    expect(await project.run("plan", "-detailed-exitcode")).toContain("No changes");
  });
});

const quoted = (text) =>
  `"${[...text].map((char) => `\\U${char.codePointAt(0).toString(16).padStart(8, "0")}`).join("")}"`;
const object = (entries) => `{${entries.map(([key, text]) => `${quoted(key)} = ${text}`).join(", ")}}`;

function example(type) {
  if (type.kind === "tuple") return `[${type.elements.map(example)}]`;
  if (type.kind === "object") return object([...type.attributes].map(([name, each]) => [name, example(each)]));
  if (type.kind === "map") return `tomap({k = ${example(type.element)}})`;
  return type.element
    ? `to${type.kind}([${example(type.element)}])`
    : { string: '""', number: "0", bool: "true" }[type.kind];
}

function literal(value, path, marks) {
  const { type, data } = value;
  if (data === null) return `(true ? null : ${example(type)})`;
  if (type.kind === "string") return quoted(data);
  if (type.kind === "number" || type.kind === "bool") return type.kind === "bool" ? String(data) : formatNumber(data);
  const members = children(value).map(([step, item]) => [stepKey(step), hcl(item, [...path, step], marks)]);
  const bare = data instanceof Map ? object(members) : `[${members.map(([, text]) => text)}]`;
  if (!type.element) return bare;
  return `to${type.kind}(${members.length > 0 ? bare : `true ? ${bare} : ${example(type)}`})`;
}

function hcl(value, path, marks) {
  let text = literal(value, path, marks);
  if (marks.late.includes(formatPath(path))) text = `(terraform_data.late.id != "" ? ${text} : null)`;
  return marks.secret.includes(formatPath(path)) ? `sensitive(${text})` : text;
}
