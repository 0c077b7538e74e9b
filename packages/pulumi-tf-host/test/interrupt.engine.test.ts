// Engines: pulumi
import { spawn } from "node:child_process";
import { once } from "node:events";
import { afterAll, beforeAll, expect, it } from "vitest";
import { processesIn, project } from "./project.ts";

let p;
beforeAll(async () => {
  p = await project(
    ["time"],
    `new time.Sleep("long", { createDuration: "1h" }, { provider: new time.Provider("time") });`,
  );
});
afterAll(() => p?.stop());

it.each(["SIGINT", "SIGKILL"])(
  "leaves no process when the engine gets %s in the middle of a create",
  async (signal) => {
    const engine = spawn("pulumi", ["up", "--yes", "--skip-preview", "--stack=dev"], {
      cwd: p.dir,
      env: p.env,
      stdio: ["ignore", "pipe", "ignore"],
    });
    const exited = once(engine, "exit");
    let output = "";
    engine.stdout.on("data", (chunk) => (output += chunk));
    // The engine prints dots for as long as nothing new happens.
    await expect.poll(() => output, { timeout: 120_000 }).toMatch(/long creating[^@]*@ updating\.{4}/);
    engine.kill(signal);
    await exited;
    await expect.poll(() => processesIn(p.dir), { timeout: 120_000 }).toEqual([]);
  },
);
