// Engines: pulumi
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { tempDir } from "@iac-interop/testbed";
import { expect, onTestFinished, test } from "vitest";
import { openWorkbench } from "../src/workbench.ts";

const root = tempDir("modules");
const git = (name) => `git::${pathToFileURL(join(root, name))}`;
const registry = (name) => `source = "acme/${name}/random"\nversion = "~> 1.0"`;

const files = {
  "greeting/main.tf":
    'variable "name" { type = string }\noutput "text" { value = templatefile("${path.module}/greeting.tftpl", { name = var.name }) }\n',
  "greeting/greeting.tftpl": "Hello, ${name}",
  "badge/main.tf": `variable "name" { type = string }
module "greeting" {\n${registry("greeting")}\nname = var.name\n}
resource "random_pet" "this" { prefix = module.greeting.text }
output "id" { value = random_pet.this.id }\n`,
  "counter/main.tf": 'variable "of" { type = string }\nresource "terraform_data" "this" { input = length(var.of) }\n',
  "common/motd.txt": "From outside the project",
  "infra/main.tf": `module "badge" {\n${registry("badge")}\nfor_each = toset(["Ada", "Alan"])\nname = each.key\n}
module "counter" {\nsource = "${git("counter")}"\nof = module.badge["Ada"].id\n}
output "badge" { value = module.badge["Ada"].id }
output "motd" { value = file("../common/motd.txt") }\n`,
};

/** A module registry on loopback, whose downloads are the git repositories beside the project. */
async function startRegistry() {
  const server = createServer((request, response) => {
    const [, , name, , last] = request.url.split("/");
    if (last === "versions")
      response.setHeader("content-type", "application/json").end('{"modules":[{"versions":[{"version":"1.2.0"}]}]}');
    else response.writeHead(204, { "X-Terraform-Get": git(name) }).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${server.address().port}/`;
}

test("registry and git modules migrate, with their files, and the program needs the source no more", async () => {
  const bench = await openWorkbench({ cloud: false });
  onTestFinished(() => bench.stop());
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  for (const name of ["greeting", "badge", "counter"]) {
    const author = ["-c", "user.name=test", "-c", "user.email=test@example.test"];
    for (const args of [["init"], ["add", "."], [...author, "commit", "-m", "First"]])
      await bench.run(join(root, name), "git", args);
  }
  const env = { TF_CLI_CONFIG_FILE: join(root, "registry.tfrc") };
  const host = `host "registry.opentofu.org" {\n  services = { "modules.v1" = "${await startRegistry()}" }\n}\n`;
  writeFileSync(env.TF_CLI_CONFIG_FILE, readFileSync(bench.env.TF_CLI_CONFIG_FILE, "utf8") + host);
  const [source, out] = [join(root, "infra"), join(tempDir("elsewhere"), "migrated")];
  await bench.run(source, "tofu", ["init"], { env });
  await bench.run(source, "tofu", ["apply", "-auto-approve"], { env });

  const report = JSON.parse(
    await bench.run(root, "iac-interop", ["migrate", source, "--to", "pulumi", "--out", out, "--json"], {
      env,
      reject: false,
    }),
  );
  expect(report).toMatchObject({ verified: true, notes: [] });
  const namesIn = (folder) => (existsSync(join(out, folder)) ? readdirSync(join(out, folder)) : []);
  expect([namesIn("modules"), namesIn("sdks/modules")]).toEqual([[], ["badge", "counter", "greeting"]]);
  expect(await bench.run(out, "iac-interop", ["upgrade", "badge@1.2.0"], { env })).toContain(
    "badge was generated from 1.2.0",
  );

  rmSync(root, { recursive: true });
  await bench.run(out, "pulumi", ["up", "--yes", "--skip-preview", "--expect-no-changes", "--stack", "dev"]);
  expect(JSON.parse(await bench.run(out, "pulumi", ["stack", "output", "--json", "--stack", "dev"]))).toEqual({
    badge: expect.stringMatching(/^Hello, Ada-/),
    motd: "From outside the project",
  });
});
