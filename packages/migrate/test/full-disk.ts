// Run by faults.test.ts where `disk` is a small file system of its own. It prints what each migration left.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, existsSync, mkdirSync, readdirSync, rmSync, statfsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { engineEnv, startLanguageHost } from "@iac-interop/testbed";
import { followAdvice } from "./recovery.ts";

const [disk, dir] = process.argv.slice(2);
const { blocks, bsize } = statfsSync(disk);
if (blocks * bsize > 2 ** 30) throw new Error(`${disk} is not the test's own small disk, so it is not filled.`);

const [out, TMPDIR, state, filler] = ["new", "tmp", "state", "filler"].map((name) => join(disk, name));
for (const folder of [TMPDIR, state]) mkdirSync(folder);
const own = { TMPDIR, IAC_INTEROP_CACHE_DIR: join(disk, "cache"), TF_VAR_token: process.env.TF_VAR_token };
const { env, stop } = await startLanguageHost({ ...engineEnv(), ...own });
const bin = fileURLToPath(new URL("../bin/iac-interop.js", import.meta.url));

function fill() {
  const chunk = Buffer.alloc(1 << 24);
  try {
    for (;;) appendFileSync(filler, chunk);
  } catch (error) {
    if (error.code !== "ENOSPC") throw error;
  }
}

/** Fills the disk once `isDue` says so, with the command held still meanwhile. */
async function migrate(isDue) {
  const args = [bin, "migrate", dir, "--to", "pulumi", "--out", out, "--backend", `file://${state}`];
  const child = spawn(process.execPath, args, { env, stdio: ["ignore", "ignore", "pipe"] });
  let stderr = "";
  child.stderr.on("data", (text) => (stderr += text));
  const timer = setInterval(() => {
    if (!isDue(stderr)) return;
    clearInterval(timer);
    child.kill("SIGSTOP");
    fill();
    child.kill("SIGCONT");
  }, 1);
  const [status] = await once(child, "close");
  clearInterval(timer);
  rmSync(filler, { force: true });
  followAdvice(stderr, out, env);
  const temporary = readdirSync(TMPDIR).filter((name) => name.startsWith("iac-"));
  return { status, stderr, temporary, out: existsSync(out) };
}

const inStep = (step) => (stderr) => stderr.includes(`[${step}/5]`);
const hasStack = () => existsSync(join(state, ".pulumi/stacks/infra/dev.json"));
const runs = [];
for (const isDue of [...[1, 2, 3, 4].map(inStep), hasStack, inStep(5), () => false]) runs.push(await migrate(isDue));
await stop();
console.log(JSON.stringify(runs));
