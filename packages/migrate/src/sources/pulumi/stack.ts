import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { copyFile, stat } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { makePrivateDir } from "@iac-interop/core-resources";
import { parseJson, type Value, valueFromJson } from "@iac-interop/core-values";
import { stringValue } from "@iac-interop/core-values/internal";
import { type Checkpoint, isWireSecret, readCheckpoint, type Wire } from "@iac-interop/pulumi-adapter/internal/state";
import { openPulumi, type PulumiCli } from "@iac-interop/pulumi-adapter/state";
import { readStateFile } from "@iac-interop/tf-bridge/internal";
import { chooseBackend } from "../../engines/pulumi/backend.ts";
import { type PulumiProject, readProject } from "../../engines/pulumi/project.ts";
import type { Previewed } from "../../engines/pulumi/steps.ts";
import type { Diagnostic } from "../../model/diagnostic.ts";
import type { Run, SourceRequest } from "../../model/ports.ts";
import { messageOf, note, refusal } from "../../text/diagnostics.ts";
import { type Entries, entriesOf } from "./entries.ts";

/** A deployed stack, with its secrets in clear. */
export interface PulumiStack extends Entries {
  readonly dir: string;
  /** Absent where there is only a checkpoint. */
  readonly project: PulumiProject | undefined;
  readonly projectName: string;
  readonly name: string;
  /** The checkpoint's file, if it did not come from the backend. The program is then not run. */
  readonly file: string | undefined;
  /** The URL of `--backend`. */
  readonly backend: string | undefined;
  readonly version: string | undefined;
  readonly hash: string;
  /** The stack's secret config, by its key without the namespace. */
  readonly secretConfig: ReadonlyMap<string, string>;
  /** Its other config. A key has its namespace unless that is the project. */
  readonly plainConfig: ReadonlyMap<string, Value>;
  readonly notes: readonly Diagnostic[];
  cli(): Promise<PulumiCli>;
  /** The program's dry run, with refresh. */
  preview(): Promise<Previewed>;
  /** Asks the backend, or reads the file, again. */
  currentHash(): Promise<string>;
}

const manifestOf = ({ deployment }: Checkpoint): { time?: string; version?: string } => deployment.manifest ?? {};

/** Every update stamps the manifest. Secrets are left out, since the hash is written down and could confirm a guess. */
export function hashOf(checkpoint: Checkpoint): string {
  const contents = [manifestOf(checkpoint).time, checkpoint.deployment.resources];
  const text = JSON.stringify(contents, (_, item: Wire) => (isWireSecret(item) ? "secret" : item));
  return createHash("sha256").update(text).digest("hex");
}

async function readFileCheckpoint(file: string): Promise<Checkpoint> {
  const text = await readStateFile(file);
  try {
    return readCheckpoint(text);
  } catch (error) {
    const advice = "Export it again with `pulumi stack export --show-secrets --file FILE`.";
    throw refusal("damaged-file", `${file} cannot be read as a checkpoint: ${messageOf(error)}`, advice);
  }
}

async function chooseStack(cli: PulumiCli, given: string | undefined): Promise<{ name: string; others: string[] }> {
  const listed = JSON.parse(await cli.run(["stack", "ls", "--json"])) as { name: string; current?: boolean }[];
  const names = listed.map(({ name }) => name);
  const last = (name: string): string | undefined => name.split("/").at(-1);
  const name = given ?? (names.includes("dev") ? "dev" : (listed.find(({ current }) => current) ?? listed[0])?.name);
  if (name === undefined)
    throw refusal(
      "no-stack",
      "The project has no stack in this backend.",
      "Name its backend with --backend, or `pulumi login`.",
    );
  if (given === undefined && name !== "dev" && names.length > 1 && !listed.some(({ current }) => current))
    throw refusal("no-stack", `The project has no stack "dev".`, `Name one with --stack: ${names.join(", ")}.`);
  return { name, others: names.filter((other) => last(other) !== last(name)) };
}

async function readConfig(
  cli: PulumiCli,
  stack: string,
  file: string,
  project: string,
): Promise<Pick<PulumiStack, "secretConfig" | "plainConfig">> {
  const text = existsSync(file)
    ? await cli.run(["config", "--json", "--show-secrets", `--stack=${stack}`, `--config-file=${file}`])
    : "{}";
  const entries = Object.entries(
    JSON.parse(text) as Record<string, { value?: string; secret?: boolean; objectValue?: unknown }>,
  );
  const secrets = entries.flatMap(([key, { value, secret, objectValue }]) =>
    secret && value && objectValue === undefined ? [[key.slice(key.indexOf(":") + 1), value] as const] : [],
  );
  const plain = entries.flatMap(([key, { value = "", secret, objectValue }]) =>
    secret || /^(pulumi|iac-interop):/.test(key)
      ? []
      : [
          [
            key.replace(`${project}:`, ""),
            objectValue === undefined ? stringValue(value) : valueFromJson(parseJson(value)),
          ] as const,
        ],
  );
  return { secretConfig: new Map(secrets), plainConfig: new Map(plain) };
}

/** Reads a stack. `path` is a project's folder or a checkpoint. It writes nothing to the project or its backend. */
export async function readStack(run: Run, path: string, options: SourceRequest): Promise<PulumiStack> {
  const stats = await stat(path).catch(() => undefined);
  if (!stats) throw refusal("no-source", `${path} does not exist.`, "Name the folder of a Pulumi project.");
  const dir = stats.isDirectory() ? path : dirname(path);
  const file = options.state ? resolve(options.state) : stats.isDirectory() ? undefined : path;
  const project = await readProject(dir);
  if (!project && !file) {
    throw refusal(
      "no-source",
      `${dir} is not a Pulumi project: it has no Pulumi.yaml.`,
      "Name the folder in which you run `pulumi up`, or an export with --state.",
    );
  }
  const backend = await chooseBackend(options.backend, run.env);
  const url = options.backend === undefined ? undefined : backend.url;
  // With no backend named, the CLI would turn to Pulumi Cloud.
  const hasBackend = project !== undefined && (project.backend || !backend.inProject);
  const env = { ...run.env, ...(url && { PULUMI_BACKEND_URL: url }) };
  let opened: Promise<PulumiCli> | undefined;
  const cli = (): Promise<PulumiCli> => (opened ??= run.engine(openPulumi({ cwd: dir, env, signal: run.signal })));
  const exported = async (name: string): Promise<Checkpoint> => run.engine((await cli()).exportStack(name));
  const common = { dir, project, file, backend: url, cli };

  if (file) {
    const checkpoint = await readFileCheckpoint(file);
    const contents = entriesOf(checkpoint);
    const [, own = "dev", projectName = basename(dir)] =
      /^urn:pulumi:(.+?)::(.+?)::/.exec(contents.entries[0]?.urn ?? "") ?? [];
    if (options.stack !== undefined && options.stack.split("/").at(-1) !== own && contents.entries.length > 0)
      throw refusal(
        "invalid-flag",
        `${file} is of the stack "${own}", and --stack names "${options.stack}".`,
        "Leave --stack out.",
      );
    const name = options.stack ?? own;
    return {
      ...common,
      ...contents,
      name,
      projectName,
      version: manifestOf(checkpoint).version?.replace(/^v/, ""),
      hash: hashOf(checkpoint),
      secretConfig: new Map(),
      plainConfig: new Map(),
      notes: [],
      preview: () => Promise.reject(new Error("A checkpoint alone has no dry run.")),
      // An export is a copy, and an update since then shows only in the backend, if the stack is there.
      async currentHash() {
        const again = await readFileCheckpoint(file);
        const live = hasBackend && project.name === projectName ? await exported(name).catch(() => again) : again;
        const timeOf = (each: Checkpoint): number => Date.parse(manifestOf(each).time ?? "");
        return hashOf(timeOf(live) > timeOf(again) ? live : again);
      },
    };
  }

  if (!hasBackend)
    throw refusal(
      "no-backend",
      "No Pulumi backend is known.",
      "Run `pulumi login`, or name the stack's backend with --backend.",
    );
  const { name, others } = await run.engine(chooseStack(await cli(), options.stack));
  // Pulumi completes a stack's config file where that lacks the settings for secrets, so it is given a copy.
  const scratch = await makePrivateDir("config");
  run.atEnd(scratch.remove);
  const configFile = join(scratch.path, basename(project.configFile(name)));
  if (existsSync(project.configFile(name))) await copyFile(project.configFile(name), configFile);
  const [checkpoint, config] = await Promise.all([
    exported(name),
    run.engine(readConfig(await cli(), name, configFile, project.name)),
  ]);
  run.conceal(config.secretConfig.values());
  return {
    ...common,
    ...entriesOf(checkpoint),
    name,
    projectName: project.name,
    version: (await cli()).version,
    hash: hashOf(checkpoint),
    ...config,
    notes:
      others.length > 0
        ? [note("other-deployments", `Only the stack "${name}" was read. The others are: ${others.join(", ")}.`)]
        : [],
    preview: async () => run.engine((await cli()).preview(name, { configFile })),
    currentHash: async () => hashOf(await exported(name)),
  };
}
