import { existsSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { join, relative, resolve, sep } from "node:path";
import type { EngineName } from "@iac-interop/tf-bridge/internal";
import { z } from "zod";

export const MANIFEST_FILE = "migration.json";
export const MANIFEST_FORMAT = 1;

/** A value that was in no file. A secret one stays in the stack's config, as JSON text or, if `text`, as it is. */
const variable = z.union([z.object({ json: z.string() }), z.object({ config: z.string(), text: z.boolean() })]);

const plugin = z.union([
  z.object({ kind: z.literal("bridge"), version: z.string() }),
  z.object({ kind: z.literal("official"), version: z.string(), npm: z.string() }),
]);

const manifest = z.object({
  format: z.literal(MANIFEST_FORMAT),
  source: z.object({
    tool: z.enum(["tofu", "terraform"] satisfies EngineName[]),
    /** Relative to the new project, and absolute: one of the two survives a move. */
    dir: z.string(),
    absoluteDir: z.string(),
    /** Set where the project is one stack of a cdktf app. The folder above has the app's manifest. */
    cdktfStack: z.string().optional(),
    workspace: z.string(),
    lineage: z.string(),
    serial: z.number(),
    /** These are relative to the source. */
    stateFile: z.string().optional(),
    varFiles: z.array(z.string()),
    variables: z.record(z.string(), variable),
  }),
  target: z.object({
    tool: z.literal("pulumi"),
    providers: z.enum(["hosted", "bridge", "official"]),
    /** By provider type, those that do not run on our host. */
    plugins: z.record(z.string(), plugin).optional(),
    project: z.string(),
    stack: z.string(),
  }),
  /** By block, the source's dependencies that the target may lack. */
  excusedEdges: z.record(z.string(), z.array(z.string())),
  /** Those of the translation. The checks make theirs again each time. */
  notes: z.array(z.string()),
});

const appManifest = z.object({
  format: z.literal(MANIFEST_FORMAT),
  source: manifest.shape.source
    .pick({ dir: true, absoluteDir: true, varFiles: true })
    .extend({ workspace: z.string().optional() }),
  to: z.enum(["pulumi", "terraform"]),
  /** Whether the state and the sensitive variables' file may hold secrets in clear. */
  plaintext: z.boolean(),
  /** Each has a folder of its name, and comes after those that it depends on. */
  stacks: z.array(
    manifest.shape.source
      .pick({ tool: true, lineage: true, serial: true, variables: true })
      .extend({ name: z.string() }),
  ),
  notes: z.array(z.string()),
});

const stackManifest = z.object({
  format: z.literal(MANIFEST_FORMAT),
  source: manifest.shape.source.pick({ dir: true, absoluteDir: true, stateFile: true }).extend({
    tool: z.literal("pulumi"),
    stack: z.string(),
    /** Of the checkpoint that was migrated, without its secrets. */
    hash: z.string(),
    backend: z.string().optional(),
    /** Relative to the source. */
    mappings: z.array(z.string()),
    providerSources: z.array(z.string()),
  }),
  target: manifest.shape.source.pick({ tool: true }),
  plaintext: z.boolean(),
  /** By URN. */
  addresses: z.record(z.string(), z.string()),
  notes: z.array(z.string()),
});

/** The same for a Pulumi stack that moved to Terraform. */
export type StackManifest = z.infer<typeof stackManifest>;

type AnyManifest = Manifest | AppManifest | StackManifest;

/** The same for a cdktf app, whose stacks become a project each. */
export type AppManifest = z.infer<typeof appManifest>;

/** What `verify` and `sdk` need to know of a migration. It holds no secret. */
export type Manifest = z.infer<typeof manifest>;

export const portablePath = (from: string, to: string): string => relative(from, to).replaceAll(sep, "/");

export function writeManifest(out: string, contents: AnyManifest): Promise<void> {
  return writeFile(join(out, MANIFEST_FILE), `${JSON.stringify(contents, null, 2)}\n`);
}

export async function readManifest(out: string): Promise<Manifest> {
  const contents = await readAnyManifest(out);
  if ("addresses" in contents) throw new Error(`${out} is a Terraform project, and this command is for a Pulumi one.`);
  if (!("stacks" in contents)) return contents;
  throw new Error(
    `${out} holds a project for each stack. Name one of them: ${contents.stacks.map(({ name }) => name).join(", ")}.`,
  );
}

export async function readAnyManifest(out: string): Promise<AnyManifest> {
  const file = join(out, MANIFEST_FILE);
  if (!existsSync(file))
    throw new Error(
      `${out} is not a migrated project: it has no ${MANIFEST_FILE}. Name the folder that \`migrate\` wrote.`,
    );
  const damaged = (how: string): Error => new Error(`${file} is damaged: ${how}. Restore it from version control.`);
  const text = new TextDecoder().decode(await readFile(file));
  let json: { format?: unknown; stacks?: unknown; addresses?: unknown } | null;
  try {
    json = JSON.parse(text) as typeof json;
  } catch {
    throw damaged("it is not valid JSON");
  }
  if (typeof json?.format === "number" && json.format > MANIFEST_FORMAT) {
    throw new Error(`${file} has format ${json.format}, which needs a newer release of iac-interop.`);
  }
  const schema = json?.addresses !== undefined ? stackManifest : json?.stacks === undefined ? manifest : appManifest;
  const { data, error } = schema.safeParse(json);
  if (error) throw damaged(`${error.issues[0]!.path.join(".") || "its content"} is missing or wrong`);
  return data;
}

export function sourceDirOf(out: string, { source }: AnyManifest): string {
  const dir = [resolve(out, source.dir), source.absoluteDir].find((each) => existsSync(each));
  if (dir) return dir;
  throw new Error(
    `The source is no longer at ${source.absoluteDir}, and the checks compare with it. If it has moved, correct source.dir in ${MANIFEST_FILE}.`,
  );
}
