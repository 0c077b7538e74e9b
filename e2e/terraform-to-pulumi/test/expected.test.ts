// The program of each example, compiled with no engine. The examples' own tests hold a real migration to the same files.
import { fileURLToPath } from "node:url";
import { loadConfiguration, nodeFileSystem as fs, resolveVariables } from "@iac-interop/hcl";
import { compileProgram } from "@iac-interop/hcl-to-pulumi";
import { expectedFiles } from "@iac-interop/testbed";
import { expect, test } from "vitest";
import { recordedProviders } from "../../../packages/hcl-to-pulumi/test/recorded-schemas.ts";
import { expectedDir } from "./expected.ts";

const providers = await recordedProviders();

test.each([
  ["shop", "default", {}],
  ["language", "default", { TF_VAR_log: "log" }],
  ["awkward", "staging", { TF_VAR_token: "a secret token" }],
])("%s compiles to its expected files", async (name, workspace, env) => {
  const dir = fileURLToPath(new URL(`../fixtures/${name}`, import.meta.url));
  const configuration = loadConfiguration({ fs, dir });
  const variables = resolveVariables(configuration.root, { fs, dir, env });
  const source = { configuration, providers, variables, workspace, sourceDir: dir };
  const program = await compileProgram({ ...source, holdsSecret: () => false, reads: [] });
  // The classes of aws are long, and show nothing that those of the small providers do not.
  const files = Object.fromEntries([...program.files].filter(([path]) => !path.startsWith("sdks/aws/")));
  expect(files).toEqual(expectedFiles(expectedDir(name), files));
});
