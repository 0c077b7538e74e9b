import { z } from "zod";
import type { Diagnostic } from "./diagnostic.ts";

export const MANIFEST_FILE = "migration.json";
export const REPORT_FILE = "MIGRATION.md";

const strings = z.array(z.string());

const plugin = z.union([
  z.object({ kind: z.literal("bridge"), version: z.string() }),
  z.object({ kind: z.literal("official"), version: z.string(), npm: z.string() }),
]);

const stack = z.object({
  folder: z.string().regex(/^(?!\.+$)[^/\\]*$/),
  engine: z.enum(["tofu", "terraform"]),
  revision: z.union([z.object({ lineage: z.string(), serial: z.number() }), z.object({ hash: z.string() })]),
  /** Values that were in no file. A secret one stays in the project's config, as JSON text or, if `text`, as it is. */
  variables: z.record(
    z.string(),
    z.union([z.object({ json: z.string() }), z.object({ config: z.string(), text: z.boolean() })]),
  ),
  /** The settings that say where a Terraform source keeps this state. No credential is among them. */
  backend: z.object({ type: z.string(), config: z.record(z.string(), z.unknown()) }).optional(),
  addresses: z.record(z.string(), z.string()).optional(),
  /** By block, the source's dependencies that the target may lack. */
  excusedEdges: z.record(z.string(), strings),
  target: z.object({
    tool: z.enum(["pulumi", "tofu", "terraform"]),
    project: z.string(),
    stack: z.string(),
    /** Where Pulumi keeps the stack. */
    backend: z.string().optional(),
    owner: z.string().optional(),
    /** By provider type, the plugin of each provider that does not run on our host. */
    plugins: z.record(z.string(), plugin).optional(),
    /** Whether a local state and the file of sensitive variables may hold secrets in clear. */
    plaintext: z.boolean().optional(),
  }),
});

const diagnostic = z.object({
  severity: z.literal("note"),
  code: z.string(),
  summary: z.string(),
  advice: z.string().optional(),
  stack: z.string().optional(),
  address: z.string().optional(),
  range: z.object({ file: z.string(), line: z.number() }).optional(),
}) as z.ZodType<Diagnostic>;

/** What one run of `migrate` moved. */
const migration = z.object({
  source: z.object({
    /** The source's folder, relative to the manifest and absolute. One of the two survives a move. */
    dir: z.string(),
    absoluteDir: z.string(),
    workspace: z.string().optional(),
    stack: z.string().optional(),
    backend: z.string().optional(),
    keepConstructs: z.boolean().optional(),
    providerSources: strings.readonly().optional(),
    /** These files are relative to the source. */
    stateFile: z.string().optional(),
    varFiles: strings.optional(),
    mappings: strings.optional(),
    backendConfig: strings.optional(),
  }),
  allowPendingChanges: z.boolean().optional(),
  stacks: z.array(stack).min(1),
  /** The notes of the translation. The checks make theirs again each time. */
  diagnostics: z.array(diagnostic),
});

/** Format 2 of `migration.json`. docs/cli.md describes each field. */
export const manifestSchema = z.object({
  format: z.literal(2),
  from: z.string(),
  to: z.string(),
  ...migration.shape,
  /** The stacks that later runs added to the project. */
  later: z.array(migration).optional(),
});

const workspaceStack = z.object({
  /** `ROOT/STACK`. */
  name: z.string().regex(/^\w[\w.-]*\/\w[\w.-]*$/),
  /** Where the source keeps its state. */
  place: z.string().optional(),
  /** The stacks that its files say it reads. */
  producers: strings,
  /** The rest is there once it has moved. By the name of each remote state that it reads, the place of that. */
  reads: z.record(z.string(), z.string()).optional(),
  /** Its paths start at the stack's project. */
  migration: manifestSchema.optional(),
  verified: z.boolean().optional(),
  resources: z.number().optional(),
  retired: z.enum(["emptied", "mirrored"]).optional(),
});

/** Format 2 of `migration.json` for a repository. It holds such a record for each stack that has moved. */
export const workspaceSchema = z.object({
  format: z.literal(2),
  from: z.literal("repository"),
  to: z.string(),
  source: z.object({ dir: z.string(), absoluteDir: z.string() }),
  backend: z.string().optional(),
  providers: z.string().optional(),
  /** The projects that have been written. `wiring` is a hash of what a Terragrunt unit must have alike to be a stack of one. */
  projects: z.record(z.string(), z.object({ wiring: z.string().optional() })),
  /** What each file in `modules/` was compiled for, which only the compiler reads. */
  modules: z.array(z.unknown()),
  stacks: z.array(workspaceStack),
});

export type WorkspaceManifest = z.infer<typeof workspaceSchema>;
export type WorkspaceStack = z.infer<typeof workspaceStack>;

/** What `verify` needs to know of a migration. It holds no secret. */
export type Manifest = z.infer<typeof manifestSchema>;
export type StackRecord = z.infer<typeof stack>;
export type TargetRecord = StackRecord["target"];
export type PluginRecord = z.infer<typeof plugin>;
