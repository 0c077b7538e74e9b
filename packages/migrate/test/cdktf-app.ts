import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { providerVersions, tempDir } from "@iac-interop/testbed";
import { exec, write } from "./harness.ts";

export const app = (library) => ({
  "cdktf.json": JSON.stringify({
    app: "node main.js",
    terraformModules: ["../modules/tag"],
    context: { greeting: "hi" },
  }),
  "files/motd.txt": "Welcome\n",
  "../modules/tag/main.tf":
    'variable "text" {\n  type = string\n}\n\nresource "terraform_data" "tag" {\n  input = var.text\n}\n\noutput "id" {\n  value = terraform_data.tag.id\n}\n',
  "main.js": `
const c = require("${library}");
const { Construct } = require("constructs");
const { expr, lit, ref } = require("@iac-interop/cdktf-adapter${library === "cdktn" ? "/cdktn" : ""}");
function make(scope, type, id, settings, meta = {}) {
  const made = new c.TerraformResource(scope, id, { terraformResourceType: type, ...meta });
  for (const [name, value] of Object.entries(settings)) made.addOverride(name, value);
  return made;
}
const app = new c.App();
const web = new c.TerraformStack(app, "web");
const base = new c.TerraformStack(app, "base");
base.addOverride("terraform.required_providers", { random: { version: "${providerVersions.random}" }, tls: { version: "${providerVersions.tls}" } });

const database = new Construct(base, "Database");
const password = make(database, "random_password", "AdminPassword", { length: 20, special: false }, { lifecycle: { preventDestroy: true } });
const pet = make(new Construct(database, "Naming"), "random_pet", "Resource", { keepers: { greeting: app.node.tryGetContext("greeting") } });
const key = make(base, "tls_private_key", "key", { algorithm: "ED25519" });
make(base, "tls_cert_request", "request", { private_key_pem: key.getStringAttribute("private_key_pem"), subject: { common_name: "example.com" } });
const token = new c.TerraformVariable(base, "token", { type: "string", sensitive: true, default: "marker-default-token" });
make(base, "terraform_data", "settings", { input: { token: token.stringValue, url: "https://marker-default-token@example.com" } });

const size = new c.TerraformVariable(web, "size", { type: "number" });
const site = new Construct(web, "Site");
const asset = new c.TerraformAsset(site, "Motd", { path: "files/motd.txt" });
const label = new c.TerraformLocal(site, "Label", "site-" + pet.getStringAttribute("id"));
const login = make(site, "terraform_data", "Login", { input: { password: password.getStringAttribute("result"), motd: c.Fn.file(asset.path) } });
const names = c.TerraformIterator.fromList(["a", "b"]);
make(site, "terraform_data", "Pages", { input: names.value + "@" + label.asString }, { forEach: names, dependsOn: [login] });
make(site, "terraform_data", "Script", { input: lit("echo \${HOME}\\nexit 0\\n"), triggers_replace: JSON.stringify({ a: [1], b: "x" }) }, { count: size.numberValue });
const tag = new c.TerraformHclModule(site, "Tag", { source: "../modules/tag", variables: { text: label.asString } });
new c.TerraformOutput(web, "tagId", { value: tag.getString("id") });
new c.TerraformOutput(web, "length", { value: expr\`\${ref(pet).length} + 1\` });
app.synth();
`,
});

/** An app in a new folder, with the packages of this checkout in the folder above it. */
export function place(files) {
  const root = tempDir("with space");
  const dir = join(root, "shop");
  write(dir, files);
  symlinkSync(fileURLToPath(new URL("../../../node_modules", import.meta.url)), join(root, "node_modules"), "junction");
  return { root, dir };
}

/** Does what `cdktf deploy` does. */
export function deployApp(library, engine) {
  const { root, dir } = place(app(library));
  const context = { greeting: "hi", cdktfRelativeModules: ["../modules/tag"] };
  exec(dir, process.execPath, ["main.js"], { env: { CDKTF_CONTEXT_JSON: JSON.stringify(context) } });
  const run = (stack, ...args) =>
    exec(join(dir, "cdktf.out", "stacks", stack), engine, args, { env: { TF_VAR_size: "2" } });
  for (const stack of ["base", "web"]) {
    run(stack, "init");
    run(stack, "apply", "-auto-approve");
  }
  const { resources } = JSON.parse(run("base", "state", "pull"));
  const password = resources.find(({ type }) => type === "random_password").instances[0].attributes.result;
  return { root, dir, run, password };
}

export const textOf = (dir, pattern) =>
  readdirSync(dir)
    .filter((name) => pattern.test(name))
    .map((name) => readFileSync(join(dir, name), "utf8"))
    .join("\n");
