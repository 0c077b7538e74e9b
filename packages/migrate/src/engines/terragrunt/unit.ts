// What Terragrunt says of one unit.
import { readFile } from "node:fs/promises";
import { isAbsolute, join, resolve } from "node:path";
import { makePrivateDir } from "@iac-interop/core-resources";
import { parseBody } from "@iac-interop/hcl";
import type { Block } from "@iac-interop/hcl/internal";
import type { Backend } from "@iac-interop/tf-bridge/internal";
import { z } from "zod";
import type { Run } from "../../model/ports.ts";
import { backendIn, blocksIn } from "../terraform/outline.ts";
import { placeOfState } from "../terraform/place.ts";
import { terragrunt, type TerragruntTree, unitIn } from "./tree.ts";

const words = z.array(z.string()).nullish();
const renderedSchema = z.object({
  dependency: z.record(z.string(), z.object({ config_path: z.string(), enabled: z.boolean().nullish() })).nullish(),
  generate: z
    .record(z.string(), z.object({ path: z.string(), contents: z.string(), disable: z.boolean().nullish() }))
    .nullish(),
  iam_role: z.string().nullish(),
  inputs: z.record(z.string(), z.unknown()).nullish(),
  remote_state: z
    .object({
      backend: z.string(),
      config: z.record(z.string(), z.unknown()),
      generate: z.object({ path: z.string() }).nullish(),
    })
    .nullish(),
  terraform: z
    .object({
      source: z.string().nullish(),
      extra_arguments: z
        .record(
          z.string(),
          z.object({
            commands: words,
            arguments: words,
            required_var_files: words,
            optional_var_files: words,
            env_vars: z.record(z.string(), z.string()).nullish(),
          }),
        )
        .nullish(),
    })
    .nullish(),
});

/** A unit's configuration with its includes merged, and a marker for each use of a dependency. Large numbers are rounded. */
export type RenderedUnit = z.infer<typeof renderedSchema>;

/** `tree` is the marked copy, so this reaches no backend. */
export function renderUnit(run: Run, tree: TerragruntTree, dir: string): Promise<RenderedUnit> {
  const unit = unitIn(tree, dir);
  return run.once(`render ${unit.dir}`, async (outer) => {
    const text = await terragrunt(outer, tree.copy, unit.dir, ["render", "--json"]);
    return renderedSchema.parse(
      JSON.parse(text, (_, item: unknown) => (typeof item === "string" ? tree.copy.restore(item) : item)),
    );
  });
}

/** The settings of `remote_state` that are for Terragrunt's own making of buckets, and that no backend takes. */
const OWN_SETTINGS =
  /^(s3_bucket_|gcs_bucket_|dynamodb_table_tags|accesslogging_|skip_(bucket|accesslogging)_|bucket_sse_|enable_(lock_table|bucket_policy)|disable_aws_client|project$|location$)/;

/** A unit's backend, from its `remote_state`, a generated file, or its own Terraform files. */
export function backendOfUnit({ remote_state: state, generate }: RenderedUnit, dir: string): Backend | undefined {
  if (state)
    return {
      type: state.backend,
      config: Object.fromEntries(Object.entries(state.config).filter(([name]) => !OWN_SETTINGS.test(name))),
    };
  const texts = Object.values(generate ?? {}).filter(
    ({ path, contents, disable }) => !disable && path.endsWith(".tf") && /\bterraform\s*\{/.test(contents),
  );
  const blocks = texts.flatMap(({ path, contents }) =>
    parseBody(contents, path).items.filter((item): item is Block => item.kind === "block"),
  );
  return backendIn([...blocksIn(dir), ...blocks]);
}

/** The place of a unit's state. A relative local path starts in Terragrunt's cache, and so has none that lasts. */
export function placeOfUnit(backend: Backend | undefined): string | undefined {
  if (!backend || (backend.type === "local" && !isAbsolute(String(backend.config.path)))) return undefined;
  return placeOfState(backend.type, backend.config, "default", "/");
}

/** The module that a unit deploys: its address, or the folder of a local one. */
export function moduleOfUnit({ terraform }: RenderedUnit, dir: string): string {
  const source = terraform?.source ?? ".";
  return source.startsWith(".") || isAbsolute(source) ? resolve(dir, source) : source;
}

const REPORT =
  "require('node:fs').writeFileSync(process.argv[1], JSON.stringify({ dir: process.cwd(), env: process.env }))";

/** Has Terragrunt make and initialise a unit's folder in a private place, and gives the environment that it would run Terraform in. */
export async function prepareUnit(
  run: Run,
  tree: TerragruntTree,
  dir: string,
): Promise<{ dir: string; env: NodeJS.ProcessEnv }> {
  const unit = unitIn(tree, dir);
  const { path: scratch, remove } = await makePrivateDir("unit");
  run.atEnd(remove);
  const file = join(scratch, "unit.json");
  const flags = ["--download-dir", join(scratch, "cache"), "--in-download-dir"];
  await terragrunt(run, tree.copy, unit.dir, ["exec", ...flags, "--", process.execPath, "-e", REPORT, file]);
  const found = JSON.parse(await readFile(file, "utf8")) as { dir: string; env: Record<string, string> };
  run.alias(found.dir, dir);
  const env = Object.entries(found.env).map(([name, text]) => [
    name,
    name.startsWith("TF_VAR_") ? tree.copy.restore(text) : text,
  ]);
  return { dir: found.dir, env: Object.fromEntries(env) as NodeJS.ProcessEnv };
}
