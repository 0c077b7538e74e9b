import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { engineEnv, mirror } from "@iac-interop/testbed";
import { packageProvider } from "@iac-interop/tf-bridge";
import { PLATFORM } from "@iac-interop/tf-bridge/internal";
import { firstCall } from "./first-call.ts";
import provider from "./provider.ts";
import type { Row } from "./table.ts";

type Timed = () => number | Promise<number>;

const RESOURCES = 1000;

/** The works take turns, so that a change in the machine's load falls on them all. The first round warms up. */
async function medians(rounds: number, works: readonly Timed[]): Promise<number[]> {
  const times = works.map((): number[] => []);
  for (let round = 0; round <= rounds; round++) for (const [i, work] of works.entries()) times[i]!.push(await work());
  return times.map((each) => each.slice(1).sort((a, b) => a - b)[rounds >> 1]!);
}

function command(
  file: string,
  args: readonly string[],
  options: { cwd?: string; env?: NodeJS.ProcessEnv } = {},
): Timed {
  return () => {
    const start = performance.now();
    execFileSync(file, args, { ...options, stdio: ["ignore", "ignore", "inherit"] });
    return performance.now() - start;
  };
}

/** A block for each resource, as the engine's time grows with the square of one block's `count`. */
async function plan(cwd: string, source: string, pluginDir: string): Promise<Timed> {
  const name = source.split("/").at(-1);
  const blocks = Array.from(
    { length: RESOURCES },
    (_, i) => `resource "${name}_resource" "r${i}" { triggers = { n = "${i}" } }`,
  );
  mkdirSync(cwd);
  writeFileSync(
    join(cwd, "main.tf"),
    `terraform {\nrequired_providers { ${name} = { source = "${source}" } }\n}\n${blocks.join("\n")}`,
  );
  const options = { cwd, env: engineEnv() };
  await command("tofu", ["init", `-plugin-dir=${pluginDir}`], options)();
  return command("tofu", ["plan"], options);
}

export async function compareServing(dir: string): Promise<Row[]> {
  // With this set, every Node process reads its certificates first, and the yardstick would not be bare.
  delete process.env.NODE_EXTRA_CA_CERTS;
  const [entry, outDir] = [fileURLToPath(new URL("provider.js", import.meta.url)), join(dir, "mirror")];
  const [packaged] = await packageProvider(provider, {
    entry,
    namespace: "example.com/acme",
    outDir,
    platforms: [PLATFORM],
  });
  const unbundled = join(dirname(entry), "terraform-provider-bench");
  const script =
    'import { serveProvider } from "@iac-interop/tf-bridge";\nimport provider from "./provider.js";\nserveProvider(provider);';
  writeFileSync(unbundled, `#!/usr/bin/env node\n${script}\n`, { mode: 0o755 });

  const [node, start, slowStart] = await medians(15, [
    command("node", ["-e", "0"]),
    () => firstCall(packaged!),
    () => firstCall(unbundled),
  ]);
  const [ours, peer] = await medians(3, [
    await plan(join(dir, "ours"), "example.com/acme/bench", outDir),
    await plan(join(dir, "null"), "hashicorp/null", mirror),
  ]);
  return [
    { work: "first call, packaged", unit: "ms", ours: start!, peer: node!, peerName: "node -e 0", limit: 3 },
    { work: "first call, unbundled", unit: "ms", ours: slowStart!, peer: node!, peerName: "node -e 0" },
    {
      work: "plan of 1,000 resources",
      unit: "ms",
      ours: ours!,
      peer: peer!,
      peerName: "the null provider",
      limit: 1.5,
    },
  ];
}
