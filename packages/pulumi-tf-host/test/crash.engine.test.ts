// Engines: pulumi
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { tempDir } from "@iac-interop/testbed";
import { expect, onTestFinished, test } from "vitest";
import { processesIn, project } from "./project.ts";

test.runIf(process.platform === "linux")(
  "a provider that crashes in an update loses nothing that was made, and leaves no process or socket",
  async () => {
    const p = await project(
      ["time"],
      `const provider = new time.Provider("time");
const triggers = { key: pulumi.secret("marker-secret") };
const first = new time.Static("first", { triggers }, { provider });
new time.Sleep("long", { createDuration: "1h", triggers }, { provider, dependsOn: [first] });`,
    );
    onTestFinished(() => p.stop());
    const TMPDIR = tempDir("t");
    const engine = spawn("pulumi", ["up", "--yes", "--skip-preview", "--stack=dev"], {
      cwd: p.dir,
      env: { ...p.env, TMPDIR },
    });
    const closed = once(engine, "close");
    let output = "";
    for (const stream of [engine.stdout, engine.stderr]) stream.on("data", (chunk) => (output += chunk));
    // The engine prints dots for as long as nothing new happens.
    await expect.poll(() => output, { timeout: 300_000 }).toMatch(/long creating[^@]*@ updating\.{5}/);
    const isProvider = (pid) => readFileSync(`/proc/${pid}/cmdline`, "utf8").includes("terraform-provider-time");
    // Go answers this signal as it does a crash, with every goroutine's stack on stderr.
    process.kill(Number(processesIn(p.dir).find(isProvider)), "SIGABRT");

    expect((await closed)[0]).not.toBe(0);
    expect(output).toMatch(/did not answer ApplyResourceChange: it exited with status 2.*may have been created/s);
    expect(output).not.toMatch(/marker-secret|goroutine/);
    expect([(await p.entry("first")).id, await p.entry("long")]).toEqual([expect.stringMatching(/^\d{4}-/), undefined]);
    const sockets = () => readdirSync(TMPDIR).filter((name) => name.startsWith("iac-"));
    await expect.poll(() => [processesIn(p.dir), sockets()], { timeout: 120_000 }).toEqual([[], []]);
  },
);
