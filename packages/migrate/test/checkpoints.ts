import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { engineEnv, tempDir } from "@iac-interop/testbed";
import { inspect, migrate } from "../src/index.ts";

// Stacks that exist only as checkpoints. Nothing listens at this endpoint, and nothing here needs a cloud.
export const env = {
  ...engineEnv(),
  AWS_ENDPOINT_URL: "http://127.0.0.1:1",
  AWS_ACCESS_KEY_ID: "a",
  AWS_SECRET_ACCESS_KEY: "b",
};
export const tofu = (cwd, ...args) =>
  execFileSync("tofu", [...args, "-no-color"], { cwd, env, encoding: "utf8", stdio: "pipe" });
export const urn = (type, name) => `urn:pulumi:dev::shop::${type}::${name}`;

export const provider = (name, inputs = {}) => ({
  ...{ urn: urn(`pulumi:providers:${name}`, "default"), type: `pulumi:providers:${name}`, custom: true, id: "p" },
  inputs,
});
export function bridge(name, version, settings) {
  const parameter = JSON.stringify({ remote: { url: `registry.opentofu.org/hashicorp/${name}`, version } });
  const __internal = { name: "terraform-provider", parameterization: Buffer.from(parameter).toString("base64") };
  return provider(name, { ...settings, __internal });
}
export const resource = (type, name, inputs, outputs = {}, more = {}) => ({
  ...{ urn: urn(type, name), type, custom: true, id: outputs.id ?? name, inputs, outputs: { ...inputs, ...outputs } },
  provider: `${provider(type.split(":")[0]).urn}::p`,
  ...more,
});

/** A mapping with the names of Pulumi's own packages, which are those of the default rules but for the tokens. */
export function mapping(name, types, fields = {}) {
  const pascal = (type) => type.replace(/(?:^|_)(.)/g, (_, letter) => letter.toUpperCase());
  const token = (type) => pascal(name === "random" ? type : type.slice(name.length + 1));
  const tok = (type) => `${name}:index/${token(type)[0].toLowerCase()}${token(type).slice(1)}:${token(type)}`;
  return { name, resources: Object.fromEntries(types.map((type) => [type, { tok: tok(type), fields }])) };
}
export const random = mapping(
  "random",
  ["password", "string", "integer", "shuffle", "pet"].map((type) => `random_${type}`),
);

export function stack(resources, { mappings = [random], version = 3, ...deployment } = {}) {
  const [dir, out] = [tempDir("stack"), join(tempDir("out"), "new")];
  const save = (name, json) => (writeFileSync(join(dir, name), JSON.stringify(json)), join(dir, name));
  const state =
    typeof resources === "string"
      ? resources
      : save("stack.json", { version, deployment: { resources, ...deployment } });
  const options = { env, mappings: mappings.map((each, index) => save(`mapping-${index}.json`, each)) };
  return {
    ...{ dir, out, state },
    inspect: () => inspect({ ...options, path: state }),
    move: (more) => migrate({ ...options, dir, state, out, to: "terraform", allowPlaintextState: true, ...more }),
    hcl: () => readFileSync(join(out, "main.tf"), "utf8").replace(/ +/g, " "),
    stored: () => JSON.parse(readFileSync(join(out, "terraform.tfstate"), "utf8")).resources[0].instances[0],
  };
}
