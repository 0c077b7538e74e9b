// Engines: pulumi
import { cpSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { tempDir } from "@iac-interop/testbed";
import { expect, test } from "vitest";
import { cli, exec, write } from "./harness.ts";

const at = (path) => ({ "//": { metadata: { path: `app/${path}` } } });

test("a stack with a downloaded module, an alias, a dynamic block and a relative state leaves both ways", async () => {
  const root = tempDir("installed");
  const [repository, dir] = [join(root, "terraform-random-pet"), join(root, "cdktf.out")];
  write(repository, { "main.tf": 'resource "random_pet" "it" {}\noutput "id" { value = random_pet.it.id }\n' });
  const git = (...args) =>
    exec(repository, "git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...args]);
  git("init");
  git("add", ".");
  git("commit", "-m", "Start");
  const stack = {
    terraform: { backend: { local: { path: "../../../app.tfstate" } } },
    provider: { random: [{ alias: "other" }] },
    module: {
      Zoo_Pet_0A1B2C3D: {
        ...at("Zoo/Pet"),
        source: `git::${pathToFileURL(repository)}`,
        providers: { random: "random.other" },
      },
    },
    resource: {
      tls_private_key: { key: { ...at("key"), algorithm: "ED25519" } },
      tls_cert_request: {
        Zoo_Request_0A1B2C3D: {
          ...at("Zoo/Request"),
          private_key_pem: "${tls_private_key.key.private_key_pem}",
          dynamic: { subject: { for_each: "${[1]}", content: { common_name: "${module.Zoo_Pet_0A1B2C3D.id}" } } },
          depends_on: ["module.Zoo_Pet_0A1B2C3D"],
        },
      },
      local_file: { note: { ...at("note"), filename: "note.txt", content: "kept" } },
      terraform_data: {
        token: { ...at("token"), input: '${sensitive("marker-in-code")}', triggers_replace: "marker-in-code" },
      },
    },
  };
  write(dir, { "manifest.json": '{"stacks":{"app":{}}}', "stacks/app/cdk.tf.json": JSON.stringify(stack) });
  const folder = join(dir, "stacks", "app");
  exec(folder, "tofu", ["init"]);
  exec(folder, "tofu", ["apply", "-auto-approve"]);
  // With no cache or mirror, `init` leaves a provider in the stack's own folder.
  const versions = join(folder, ".terraform/providers/registry.opentofu.org/hashicorp/tls");
  const version = join(versions, readdirSync(versions)[0]);
  const link = join(
    version,
    readdirSync(version).find((name) => !name.endsWith(".lock")),
  );
  const real = realpathSync(link);
  rmSync(link);
  cpSync(real, link, { recursive: true });

  for (const flags of [["terraform", "--allow-plaintext-state"], ["pulumi"]]) {
    const { status, report } = await cli(["migrate", dir, "--json", "--out", join(root, flags[0]), "--to", ...flags]);
    expect([report.error ?? report.checks.flatMap(({ problems }) => problems), status]).toEqual([[], 0]);
  }
  rmSync(dir, { recursive: true });
  exec(join(root, "terraform", "app"), "tofu", ["plan", "-detailed-exitcode"]);
});
