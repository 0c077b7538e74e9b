import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { engineEnv, providerVersions, tempDir } from "@iac-interop/testbed";
import * as cdktf from "cdktf";
import * as cdktn from "cdktn";
import * as forCdktn from "../src/cdktn.ts";
import * as forCdktf from "../src/index.ts";

/** Each library runs under another CLI, so that both of each are covered. */
export const libraries = [
  { name: "cdktf", lib: cdktf, adapter: forCdktf, cli: "terraform" },
  {
    name: "cdktn",
    lib: cdktn as unknown as typeof cdktf,
    adapter: forCdktn as unknown as typeof forCdktf,
    cli: "tofu",
  },
];

export function newApp({ lib, cli }: (typeof libraries)[number], env = {}) {
  const dir = tempDir("app");
  const app = new lib.App({ outdir: join(dir, "cdktf.out") });
  const run = (stack: cdktf.TerraformStack, ...args: string[]) =>
    execFileSync(cli, args, {
      cwd: join(app.outdir, "stacks", stack.node.id),
      env: { ...engineEnv(), ...env },
      encoding: "utf8",
      maxBuffer: 1 << 26,
    });
  return {
    app,
    run,
    stack(id = "main") {
      const stack = new lib.TerraformStack(app, id);
      new lib.LocalBackend(stack, { path: join(dir, `${id}.tfstate`) });
      return stack;
    },
    /** A `terraform_data`, whose `output` is unknown until it is applied. */
    data(scope: cdktf.TerraformStack, id: string, input: unknown) {
      const resource = new lib.TerraformResource(scope, id, { terraformResourceType: "terraform_data" });
      resource.addOverride("input", input);
      return resource;
    },
    random(scope: cdktf.TerraformStack) {
      scope.addOverride("terraform.required_providers.random.version", providerVersions.random);
    },
    /** Applies a synthesized stack, and gives its log and its outputs. */
    apply(stack: cdktf.TerraformStack) {
      run(stack, "init");
      const log = run(stack, "apply", "-auto-approve", "-no-color");
      const outputs: Record<string, { value: unknown }> = JSON.parse(run(stack, "output", "-json"));
      return { log, outputs: Object.fromEntries(Object.entries(outputs).map(([name, { value }]) => [name, value])) };
    },
  };
}
