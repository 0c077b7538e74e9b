import { existsSync } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import { formatAddress } from "@iac-interop/core-resources/internal";
import { walk } from "@iac-interop/core-values/internal";
import { APP_FILE, itemsAt, textAt } from "@iac-interop/pulumi-cdktf/internal";
import { deploymentOf } from "../../engines/terraform/deployment.ts";
import { readJsonFile } from "../../engines/terraform/json-file.ts";
import { REMOTE_STATE } from "../../engines/terraform/providers.ts";
import { varFiles } from "../../engines/terraform/variables.ts";
import type { Diagnostic } from "../../model/diagnostic.ts";
import type { Estate, Root } from "../../model/estate.ts";
import type { Run, Source, SourceRequest } from "../../model/ports.ts";
import type { EvaluatedProject } from "../../model/project.ts";
import { inStack, note, refusal, withStack } from "../../text/diagnostics.ts";
import { asConfiguration } from "./as-configuration.ts";
import { asHcl } from "./as-hcl.ts";
import { cdktfGuide, REMARKS } from "./guide.ts";
import { flatAddress } from "./names.ts";
import { type AppStack, openAppStates, readApp } from "./read-app.ts";
import { isSynthesized } from "./synth.ts";

/** What the move leaves for the user to know about a stack. */
function stackNotes({ source }: AppStack, appDir: string): Diagnostic[] {
  const tied = source.evaluated.instances.flatMap(({ address: parsed, config }) => {
    let isTied = false;
    walk(config, ({ data }) => void (isTied ||= typeof data === "string" && data.startsWith(appDir + sep)));
    const address = formatAddress(parsed);
    const summary = `${address} names a path inside the app's folder, which has to stay there until you change that.`;
    return isTied && parsed.type !== REMOTE_STATE ? note("path-into-source", summary, "", { address }) : [];
  });
  return [...source.notes, ...tied];
}

/** Reads an app, and makes a root of each stack. `convert` gives its code, and its project under the new addresses. */
async function readEstate<Code>(
  run: Run,
  dir: string,
  request: SourceRequest,
  convert: (stack: AppStack) => Promise<{ code: Code; project: EvaluatedProject; notes?: readonly Diagnostic[] }>,
  remarks: string,
): Promise<Estate<Code>> {
  const stacks = await readApp(run, dir, request);
  const app = basename(isSynthesized(dir) ? dirname(dir) : dir).slice(0, 40);
  const roots = new Map<string, Root<Code>>();
  for (const stack of stacks) {
    const { name, source, names, producers } = stack;
    const { code, project, notes = [] } = await inStack(name, () => convert(stack));
    const links = Array.from(
      producers,
      ([id, producer]) => [flatAddress(names, `data.${REMOTE_STATE}.${id}`), roots.get(producer.name)!] as const,
    );
    roots.set(name, {
      folder: name,
      name: `${app}-${name}`,
      engine: source.engine.name,
      code,
      deployment: deploymentOf(project, dir, source.snapshot),
      links: new Map(links),
      readers: stack.readers,
      notes: [...stackNotes(stack, dir), ...notes],
    });
  }
  return {
    dir,
    selection: { keepConstructs: request.keepConstructs, workspace: request.workspace, varFiles: varFiles(request) },
    roots: [...roots.values()],
    guide: (report) => cdktfGuide(report, remarks),
  };
}

/** A stack for a target that goes on running the app. */
async function withApp(dir: string, stack: AppStack): ReturnType<typeof asConfiguration> {
  const settings = isSynthesized(dir) ? undefined : await readJsonFile(join(dir, APP_FILE), APP_FILE, "Correct it.");
  if (!textAt(settings, "app"))
    throw refusal(
      "unfit-flag",
      `--keep-constructs runs the app's own command, and ${dir} has none.`,
      `Name the folder that has ${APP_FILE}.`,
    );
  const { json, path, project } = stack;
  const outside = itemsAt(settings, "terraformModules")
    .map((entry) => textAt(entry) ?? textAt(entry, "source") ?? "")
    .filter((source) => source.startsWith("../"));
  const movedPaths = itemsAt(json, "moved").flatMap((block) => {
    const [type, id] = (textAt(block, "to") ?? "").split(/[.[]/) as [string, string];
    return (
      textAt(json, ...(type === "module" ? [] : ["resource"]), type, id, "//", "metadata", "path")?.slice(
        path.length + 1,
      ) ?? []
    );
  });
  const flat = await asConfiguration(stack);
  return { ...flat, code: { ...flat.code, app: { dir, outside, json, movedPaths, dataDir: project.dataDir } } };
}

/** A cdktf or cdktn app, or the `cdktf.out` that one synthesized. Each stack is a root. */
export const cdktfSource: Source = {
  title: "a cdktf app",
  detect: async (path) => existsSync(join(path, APP_FILE)) || isSynthesized(path),
  openStates: openAppStates,
  read: {
    configuration: (run, dir, request) =>
      request.keepConstructs
        ? readEstate(run, dir, request, (stack) => withApp(dir, stack), REMARKS.constructs)
        : readEstate(run, dir, request, asConfiguration, REMARKS.configuration),
    hcl: (run, dir, request) => readEstate(run, dir, request, asHcl, REMARKS.hcl),
  },
  async inspect(run, dir, request) {
    run.progress(`Reading ${dir}`);
    const { roots } = await readEstate(run, dir, request, asConfiguration, "");
    return {
      source: roots[0]!.deployment.origin,
      resources: roots.flatMap(({ folder: stack, deployment }) =>
        deployment.resources.map(({ address, type, secrets }) => ({ stack, address, type, secrets })),
      ),
      outputs: roots.flatMap(({ folder: stack, deployment }) => deployment.outputs.map((each) => ({ stack, ...each }))),
      diagnostics: roots.flatMap(({ folder, notes }) => withStack(folder, notes)),
    };
  },
};
