// Deploys the example shop to LocalStack with OpenTofu, and moves it to Pulumi. With --keep, it waits for Ctrl-C.
import { once } from "node:events";
import { mkdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { linesToTry } from "./try-it.ts";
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
  const program = join(root, "shop-pulumi");
  console.log(`The program is in ${program}, and its source in ${source}.`);
  if (writes.length > 0) throw new Error(`A migration must only read, and this one called ${writes.join(", ")}.`);

  if (process.argv.includes("--keep")) {
    const lines = await linesToTry(root, program, bench.env);
    console.log(`\nLocalStack is running. To add a subnet with Pulumi, run this in another terminal:\n`);
    console.log(`${lines.map((line) => `  ${line}`).join("\n")}\n\nPress Ctrl-C here to stop LocalStack.`);
    await Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);
  } else console.log("LocalStack stops now. To keep it running and try `pulumi up`, run `npm run demo -- --keep`.");
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
} finally {
  await bench.stop();
}
