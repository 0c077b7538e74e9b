import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { tempDir } from "@iac-interop/testbed";
import { expect } from "vitest";

export const copyCase = (name, to) => cpSync(new URL(`../fixtures/${name}`, import.meta.url), to, { recursive: true });

/** Applies a case with OpenTofu, and migrates it. `files` and `prepare` add to its folder first. */
export async function migrated(bench, name, { variables = {}, files = {}, prepare = () => {} } = {}) {
  const root = tempDir("case");
  const [source, out] = [join(root, "infra"), join(root, "migrated")];
  copyCase(name, source);
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(source, path)), { recursive: true });
    writeFileSync(join(source, path), content);
  }
  prepare(source);
  writeFileSync(join(source, "given.auto.tfvars.json"), JSON.stringify(variables));
  const tofu = (...args) => bench.run(source, "tofu", args);
  await tofu("init");
  await tofu("apply", "-auto-approve");
  const flags = ["--to=pulumi", `--out=${out}`, "--json"];
  const report = JSON.parse(await bench.run(root, "iac-interop", ["migrate", source, ...flags], { reject: false }));
  expect(report.error ?? report.checks.flatMap(({ problems }) => problems)).toEqual([]);

  const pulumi = (args, options) => bench.run(out, "pulumi", [...args, "--stack=dev"], options);
  const text = (value) => (typeof value === "string" ? value : JSON.stringify(value));
  const config = (values) => Object.entries(values).map(([key, value]) => `--config=${key}=${text(value)}`);
  /** The lines that provisioners have logged on one side since the last call. */
  function logged(dir = out) {
    const file = join(dir, "order.log");
    const lines = existsSync(file) ? readFileSync(file, "utf8").match(/.+/g) : [];
    rmSync(file, { force: true });
    return lines;
  }
  logged(source);
  return {
    ...{ source, out, report, tofu, pulumi, logged, config },
    up: (values = {}, options = {}) => pulumi(["up", "--yes", "--skip-preview", ...config(values)], options),
    state: async () => JSON.parse(await pulumi(["stack", "export", "--show-secrets"])).deployment.resources,
  };
}
