import { existsSync, lstatSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readFiles, tempDir } from "@iac-interop/testbed";
import { expect, test } from "vitest";
import { claimOut } from "../src/run/out-dir.ts";
import { withRun } from "../src/run/run.ts";
import { openTransaction } from "../src/run/transaction.ts";

const failing = (work) =>
  withRun({}, async (run) => {
    await work(run);
    throw new Error("It failed.");
  });

test("a failure puts back what was changed and removes what was made, and leaves the files of others", async () => {
  const dir = tempDir();
  writeFileSync(join(dir, "edited"), "before");
  writeFileSync(join(dir, "real"), "linked");
  symlinkSync("real", join(dir, "link"));
  const work = failing(async (run) => {
    const tx = openTransaction(run);
    await tx.claim(join(dir, "edited"), join(dir, "edited"));
    await tx.write(dir, Object.entries({ edited: "after", link: "after", "a/b/new": "", "shared/new": "" }));
    await tx.write(dir, Object.entries({ edited: "again", link: "again" }));
    await tx.claim(join(dir, "installed"));
    mkdirSync(join(dir, "installed/deep"), { recursive: true });
    writeFileSync(join(dir, "shared/theirs"), "kept");
  });
  await expect(work).rejects.toThrow("It failed.");
  expect(readFiles(dir)).toMatchObject({ edited: "before", real: "linked", "shared/theirs": "kept" });
  expect(lstatSync(join(dir, "link")).isSymbolicLink()).toBe(true);
  expect(["a", "installed", "shared/new"].filter((path) => existsSync(join(dir, path)))).toEqual([]);
});

test("a file that someone puts in the output folder during a migration outlives its failure", async () => {
  const out = join(tempDir(), "new");
  const work = failing(async (run) => {
    await (await claimOut(run, out)).write(out, [["index.ts", ""]]);
    writeFileSync(join(out, "notes.txt"), "mine");
  });
  await expect(work).rejects.toThrow("It failed.");
  expect(readFiles(out)).toEqual({ "notes.txt": "mine" });
});

test("if a stack cannot be removed, the files stay and the error has the command that finishes the job", async () => {
  const out = join(tempDir(), "new");
  const work = failing(async (run) => {
    const tx = await claimOut(run, out);
    await tx.write(out, [["Pulumi.yaml", ""]]);
    await tx.onFailure(() => Promise.reject(new Error("The backend is down.")), ["pulumi stack rm dev"]);
  });
  await expect(work).rejects.toThrow(
    /It failed.\nThe backend is down.\nNot all could be undone.*\n {2}pulumi stack rm dev/,
  );
  expect(existsSync(join(out, "Pulumi.yaml"))).toBe(true);
});
