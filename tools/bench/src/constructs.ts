// A cdktf app that stays in charge, beside the flat program that the same app migrates to.
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { measure, medianCosts } from "./measure.ts";
import { command, withEngines } from "./migration.ts";
import type { Row } from "./table.ts";

const APP = `const { App, TerraformOutput, TerraformResource, TerraformStack } = require("cdktf");
const { Construct } = require("constructs");

class Service extends Construct {
  constructor(scope, id) {
    super(scope, id);
    this.name = new TerraformResource(this, "Name", { terraformResourceType: "random_pet" }).getStringAttribute("id");
    const key = new TerraformResource(this, "Key", { terraformResourceType: "random_password" });
    key.addOverride("length", 20);
    key.addOverride("keepers", { name: this.name });
  }
}
const app = new App();
const stack = new TerraformStack(app, "site");
const services = Array.from({ length: 25 }, (_, i) => new Service(stack, "Service" + i));
new TerraformOutput(stack, "first", { value: services[0].name });
app.synth();
`;

export function compareKeptConstructs(dir: string): Promise<Row[]> {
  return withEngines({ PULUMI_STACK: "dev" }, async (env) => {
    const app = { cwd: join(dir, "app"), env };
    mkdirSync(app.cwd);
    writeFileSync(join(app.cwd, "main.cjs"), APP);
    writeFileSync(join(app.cwd, "cdktf.json"), '{ "app": "node main.cjs" }');
    symlinkSync(
      fileURLToPath(new URL("../../../node_modules", import.meta.url)),
      join(app.cwd, "node_modules"),
      "junction",
    );
    const synth = () => measure("node", ["main.cjs"], app);
    await synth();
    for (const args of [["init"], ["apply", "-auto-approve"]])
      await measure("tofu", args, { cwd: join(app.cwd, "cdktf.out/stacks/site"), env });

    async function previewOf(name: string, ...flags: string[]) {
      await measure(
        process.execPath,
        [command, "migrate", ".", "--to=pulumi", `--out=${join(dir, name)}`, ...flags],
        app,
      );
      return () => measure("pulumi", ["preview", "--expect-no-changes"], { cwd: join(dir, name, "site"), env });
    }
    const works = [await previewOf("kept", "--keep-constructs"), await previewOf("flat"), synth];
    const [kept, flat, synthesis] = (await medianCosts(7, works)).map(({ seconds }) => seconds) as [
      number,
      number,
      number,
    ];
    const work = "A preview of 50 resources with --keep-constructs, less the synth";
    return [{ work, unit: "s", ours: kept - synthesis, peer: flat, peerName: "the flat program", limit: 1.2 }];
  });
}
