// The tutorial's code, as it is printed.
import { cpSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { examples, tempDir } from "@iac-interop/testbed";
import { execa } from "execa";
import { expect, test } from "vitest";
import { startApi } from "./api.ts";

const own = (path) => fileURLToPath(new URL(path, import.meta.url));

test("the tutorial has the workspace's resource, and its test passes", async () => {
  const [hook, provider, testing] = examples("docs/write-a-provider.md", "ts");
  expect(hook).toBe(`// hook.ts\n${readFileSync(own("../src/hook.ts"), "utf8")}`);

  const [dir, api] = [tempDir("tutorial"), await startApi()];
  cpSync(own("../src/client.ts"), join(dir, "client.ts"));
  symlinkSync(own("../../../node_modules"), join(dir, "node_modules"), "junction");
  const files = {
    "hook.ts": hook,
    "provider.ts": provider,
    "test.ts": testing,
    "package.json": '{ "type": "module" }',
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(dir, name), text);
  await execa(process.execPath, ["--import", "tsx", "test.ts"], { cwd: dir, env: { HOOKS_URL: api.url } });
  expect(api.writes).toEqual(["POST hooks"]);
});
