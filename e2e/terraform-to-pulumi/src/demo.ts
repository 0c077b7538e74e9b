// Deploys the example shop to LocalStack with OpenTofu, and moves it to Pulumi.
import { mkdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { copyExample, openWorkbench } from "./workbench.ts";

const root = fileURLToPath(new URL("../../../.demo", import.meta.url));
await rm(root, { recursive: true, force: true });
await mkdir(root);

console.error("\nStarting LocalStack");
const bench = await openWorkbench({ cloud: true });
try {
  const source = await copyExample("shop", root);
  console.error("Deploying the example with OpenTofu");
  await bench.run(source, "tofu", ["init"]);
  const progress = function* (line: unknown): Generator<string> {
    if (/Creation complete|Apply complete/.test(String(line)))
      yield `  ${String(line).replace(/: Creation complete.*/, "")}`;
  };
  await bench.run(source, "tofu", ["apply", "-auto-approve", "-no-color"], { stdout: [progress, "inherit"] });

  const args = ["migrate", "shop", "--to", "pulumi", "--out", "shop-pulumi"];
  console.error(`\n$ iac-interop ${args.join(" ")}`);
  const { reads, writes } = await bench.watch(() => bench.run(root, "iac-interop", args, { stdio: "inherit" }));
  console.log(`\nDuring the migration LocalStack saw ${reads} reads and ${writes.length} writes.`);
  console.log(`The program is in ${join(root, "shop-pulumi")}, and its source in ${source}.`);
  console.log(
    `LocalStack stops now, so the stack is only to read. Its passphrase is "${bench.env.PULUMI_CONFIG_PASSPHRASE}".`,
  );
  if (writes.length > 0) process.exitCode = 1;
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
} finally {
  await bench.stop();
}
