// The plugin's process and its connection. tools/conformance runs a served provider under the engines.
import { fileURLToPath } from "node:url";
import { tempDir } from "@iac-interop/testbed";
import { expect, it, onTestFinished } from "vitest";
import { launchProvider, packageProvider } from "../src/index.ts";
import { PLATFORM } from "../src/internal.ts";

it("is packaged even if it waits while it loads", async () => {
  const options = {
    entry: fileURLToPath(new URL("fixtures/waiting.js", import.meta.url)),
    namespace: "a.b/c",
    outDir: tempDir(),
  };
  const [executable] = await packageProvider({ name: "a", version: "1.0.0" }, { ...options, platforms: [PLATFORM] });
  const running = await launchProvider(executable);
  onTestFinished(() => running.close());
  expect([...(await running.schemas()).provider.block.attributes.keys()]).toEqual(["file"]);
});
