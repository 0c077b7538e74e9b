// HCP Terraform is a mock on loopback, with as much of its API as `init`, `state pull` and the start of a plan ask for.
// Engines: pulumi
import { execFile } from "node:child_process";
import { once } from "node:events";
import { readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { deploy, env, migrate, write } from "./harness.ts";

const variable = (key, value, more = {}) => ({
  ...{ id: `var-${key}`, type: "vars" },
  attributes: { key, value, category: "terraform", hcl: false, sensitive: false, ...more },
});

async function startApi(state) {
  const writes = [];
  const attributes = { name: "shop", "execution-mode": "remote", operations: true, "terraform-version": "latest" };
  const workspace = {
    id: "ws-1",
    type: "workspaces",
    attributes: { ...attributes, permissions: { "can-queue-run": true } },
  };
  const meta = { pagination: { "current-page": 1, "total-pages": 1 } };
  const server = createServer(({ method, url, headers }, response) => {
    const path = url.split("?")[0].replace("/api/v2", "");
    if (method !== "GET") writes.push(`${method} ${path}`);
    if (path === "/state") return response.end(state);
    const download = { "hosted-state-download-url": `${base}/state`, serial: 1 };
    const variables = [
      variable("zones", '["a", "b"]', { hcl: true }),
      variable("size", "large"),
      variable("token", null, { sensitive: true }),
    ];
    const answer = {
      "/ping": {},
      "/organizations/acme/entitlement-set": {
        data: { id: "e", type: "entitlement-sets", attributes: { operations: true, "state-storage": true } },
      },
      "/organizations/acme/workspaces": { data: [workspace], meta },
      "/organizations/acme/workspaces/shop": { data: workspace },
      "/workspaces/ws-1": { data: workspace },
      "/workspaces/ws-1/current-state-version": { data: { id: "sv-1", type: "state-versions", attributes: download } },
      "/workspaces/ws-1/vars": { data: variables, meta },
    }[path];
    const status = headers.authorization !== "Bearer made-up" ? 401 : answer ? 200 : 404;
    response.writeHead(status, {
      "content-type": "application/vnd.api+json",
      "TFP-API-Version": "2.6",
      "TFP-AppName": "HCP Terraform",
    });
    response.end(JSON.stringify(answer ?? { errors: [{ status: "404", title: "not found" }] }));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  const base = `http://127.0.0.1:${server.address().port}`;
  return { base, writes };
}

test.each(["cloud", 'backend "remote"'])(
  "a project with a %s block and remote runs migrates with no run and no write",
  async (block) => {
    const source = deploy(
      {
        "main.tf": `variable "zones" { type = list(string) }
variable "size" { default = "small" }
variable "token" { sensitive = true }
resource "terraform_data" "app" { triggers_replace = [var.zones, var.size, var.token] }`,
        "terraform.tfvars": 'zones = ["a", "b"]\nsize = "large"',
      },
      { engine: "terraform" },
    );
    const { base, writes } = await startApi(readFileSync(join(source.dir, "terraform.tfstate")));
    rmSync(join(source.dir, "terraform.tfstate"));
    const services = ["state.v2", "tfe.v2", "tfe.v2.1", "tfe.v2.2"]
      .map((name) => `"${name}" = "${base}/api/v2/"`)
      .join(", ");
    write(source.root, {
      "infra/terraform.tfvars": 'size = "loses to the workspace"',
      "infra/backend.tf": `terraform {\n${block} {\nhostname = "hcp.test"\norganization = "acme"\nworkspaces { name = "shop" }\n}\n}`,
      "cli.tfrc": `host "hcp.test" { services = { ${services} } }\ncredentials "hcp.test" { token = "made-up" }`,
    });
    const more = { TF_CLI_CONFIG_FILE: join(source.root, "cli.tfrc"), IAC_INTEROP_ENGINE: "terraform" };
    await promisify(execFile)("terraform", ["init", "-input=false"], { cwd: source.dir, env: { ...env, ...more } });

    expect((await migrate(source, [], { more })).stderr).toMatch(/sensitive variables.*: token. Set TF_VAR_token/);
    const { report } = await migrate(source, ["--json"], { more: { ...more, TF_VAR_token: 'marker-t0ken-"q"\n' } });
    expect(report.error ?? report.checks.flatMap(({ problems }) => problems)).toEqual([]);
    expect([report.verified, report.notes, writes]).toEqual([true, [], []]);
  },
);
