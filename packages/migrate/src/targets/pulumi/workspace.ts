// One npm workspace for a repository: a project for each root, and one copy of everything that they share.
import { createHash } from "node:crypto";
import { existsSync, readdirSync } from "node:fs";
import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Configuration } from "@iac-interop/hcl";
import { compileProgram, type Program } from "@iac-interop/hcl-to-pulumi";
import {
  type CompileOptions,
  EMPTY_LIBRARY,
  type ModuleLibrary,
  type ModuleRecord,
  packageOfModule,
  wantedModules,
} from "@iac-interop/hcl-to-pulumi/internal";
import { openPulumi } from "@iac-interop/pulumi-adapter/state";
import { LINKS_KEY } from "@iac-interop/pulumi-tf-host/internal";
import { parseDocument } from "yaml";
import { type Backend, chooseBackend, LOCAL_STATE, sharedBackend } from "../../engines/pulumi/backend.ts";
import { isPulumiProject, readProject } from "../../engines/pulumi/project.ts";
import type { ConfigurationCode, Root } from "../../model/estate.ts";
import type { TargetRecord, WorkspaceManifest } from "../../model/manifest.ts";
import type { MigrateOptions } from "../../model/options.ts";
import type { Run, Transaction, Workspace } from "../../model/ports.ts";
import { refusal } from "../../text/diagnostics.ts";
import { code, shell } from "../../text/markdown.ts";
import { stackToAdd } from "./add-stack.ts";
import { nameStack } from "./names.ts";
import { keepProviders, runnerChooser } from "./providers/choose.ts";
import type { Runners } from "./providers/runner.ts";
import { workspaceFiles } from "./scaffold.ts";
import { readModulePackages } from "./sdks.ts";
import { translate } from "./stack.ts";
import { compileOptions, NOTHING_DEPLOYED } from "./translate.ts";
import { checkTypesTogether } from "./type-check.ts";
import { launchers, ownPackages, pack } from "./vendor.ts";
import { install, isInstalled, makeLocalState, planProjectCopies, writeMember } from "./write.ts";

type Code = Root<ConfigurationCode>;

/** The name by which a program reaches a stack. Without an owner, the program takes its own organization. */
const linkName = ({ owner, project, stack }: TargetRecord): string =>
  [owner, project, stack.split("/").at(-1)].filter(Boolean).join("/");

function usageOf(backend: Backend): string[] {
  const sharing = `The states are in ${code(LOCAL_STATE)}, with their secrets encrypted by your passphrase. Git ignores it, so this is the only copy. \`pulumi stack export\` and \`import\` move a stack to a shared backend; move them all to the same one.`;
  return [
    shell("npm install", "npm run check", "cd ROOT && pulumi up --stack STACK"),
    "Each root is a project, and each environment a stack. Variables are stack config, under the same names. Commit `vendor/`, `sdks/` and each project's `.terraform.lock.hcl`.",
    ...(backend.url?.includes(LOCAL_STATE) ? [sharing] : []),
  ];
}

/** A workspace's settings are chosen once. This refuses a flag that would change them. */
async function settingsOf(run: Run, manifest: WorkspaceManifest, options: Partial<MigrateOptions>): Promise<Backend> {
  const { providers = manifest.providers ?? "hosted" } = options;
  if (providers === "official")
    throw refusal(
      "unfit-flag",
      "An official package has one version, and the roots of a repository each keep their own.",
      "Use --providers bridge, or move one root at a time.",
    );
  const chosen = sharedBackend(await chooseBackend(options.backend, run.env));
  if (Object.keys(manifest.projects).length === 0) Object.assign(manifest, { backend: chosen.url, providers });
  if ((options.backend !== undefined && chosen.url !== manifest.backend) || providers !== manifest.providers)
    throw refusal(
      "unfit-flag",
      "This workspace has its backend and its kind of providers already.",
      "Leave out --backend and --providers.",
    );
  return { ...(manifest.backend && { url: manifest.backend }), inProject: false, shared: true };
}

/** Binds every module to all its callers. One root's calls can widen what another must handle, so this repeats. */
function bindTogether(all: readonly CompileOptions[], written: readonly ModuleRecord[]): ModuleLibrary["wanted"] {
  let wanted: ModuleLibrary["wanted"] = new Map();
  const callers = all.filter(({ configuration }) => configuration.modules.length > 1);
  // It ends once every root has been bound since the last change.
  for (let [turn, settled] = [0, 0]; callers.length > 1 && settled < callers.length; turn++) {
    const next = wantedModules({ ...callers[turn % callers.length]!, library: { written, wanted, isShared: true } });
    settled = isDeepStrictEqual(next, wanted) ? settled + 1 : 1;
    wanted = next;
  }
  return wanted;
}

export async function openWorkspace(
  outer: Run,
  out: string,
  manifest: WorkspaceManifest,
  options: Partial<MigrateOptions>,
): Promise<Workspace> {
  const backend = await settingsOf(outer, manifest, options);
  const chooseRunners = await runnerChooser(outer, { providers: manifest.providers as MigrateOptions["providers"] });
  /** Each root's program is compiled once in a run, and gives the settings of all its stacks. */
  const programs = new Map<string, Promise<Program>>();
  const hasProject = (name: string): boolean =>
    Object.hasOwn(manifest.projects, name) && isPulumiProject(join(out, name));
  const written = (): ModuleRecord[] =>
    [...(manifest.modules as ModuleRecord[]), ...[...readModulePackages(out).values()].flat()].filter(({ path }) =>
      existsSync(join(out, path)),
    );
  const runnersOf = async ({ code }: Code): Promise<Runners> =>
    (
      await chooseRunners(
        await outer.once("pulumi", (root) =>
          root.engine(openPulumi({ cwd: process.cwd(), env: root.env, signal: root.signal })),
        ),
        code.project,
      )
    ).runners;
  const configFile = async ({ project, stack }: TargetRecord): Promise<string | undefined> =>
    (await readProject(join(out, project)))?.configFile(stack);

  async function writeHome(tx: Transaction): Promise<void> {
    const packages = ownPackages();
    await tx.write(out, workspaceFiles(basename(out), packages, backend));
    await tx.write(out, launchers, 0o755);
    await tx.claim(...packages.map(({ file }) => join(out, file)));
    for (const each of packages) pack(each, out);
    if (!backend.url?.includes(LOCAL_STATE)) return;
    await makeLocalState(tx, out);
    // Pulumi would write this on first use, and two stacks may be the first at once.
    await mkdir(join(out, LOCAL_STATE, ".pulumi"));
    await writeFile(join(out, LOCAL_STATE, ".pulumi", "meta.yaml"), "version: 1\n");
  }

  return {
    hasProject,
    usage: usageOf(backend),

    async writeProjects(run, tx, roots, callers, isLinked) {
      const results = new Map<string, unknown>();
      const planned = [];
      for (const root of roots) {
        const dir = join(out, root.name);
        if (existsSync(dir) && readdirSync(dir).length > 0)
          throw refusal(
            "name-taken",
            `${dir} is not a project that a migration has finished.`,
            "Delete it, or give the root another name.",
          );
        const runners = await runnersOf(root);
        await keepProviders(run, runners);
        planned.push({ root, dir, runners, options: compileOptions(root, runners, dir, isLinked) });
      }
      const others = callers.map((each) => ({ ...each, ...NOTHING_DEPLOYED, sourceDir: each.dir }));
      const wanted = bindTogether([...planned.map((each) => each.options), ...others], written());
      for (const { root, dir, runners, options: own } of planned) {
        const { name, code } = root;
        run.progress(`Writing the project ${name}`);
        const stack = { ...nameStack(name, "dev"), runners };
        let program, copies;
        try {
          program = await compileProgram({ ...own, library: { written: written(), wanted, isShared: true } });
          copies = planProjectCopies(code.project, program, stack).copies;
        } catch (error) {
          results.set(name, error);
          continue;
        }
        if (!existsSync(join(out, "package.json"))) await writeHome(tx);
        await writeMember(tx, dir, {
          project: code.project,
          program,
          stack,
          backend,
          copies,
          lockDir: code.project.dir,
          generated: [],
        });
        programs.set(`${name} ${codeHash(own.configuration)}`, Promise.resolve(program));
        manifest.projects[name] = { wiring: code.wiring };
        const local = program.modules.filter((each) => !packageOfModule(each));
        manifest.modules = [
          ...(manifest.modules as ModuleRecord[]).filter(({ path }) => !local.some((each) => each.path === path)),
          ...local,
        ];
      }
      if (planned.length > results.size) await install(run, out, tx);
      return results;
    },

    async prepare(run, projects) {
      if (projects.length === 0) return;
      if (!isInstalled(out)) await install(run, out);
      if (options.verify !== false)
        checkTypesTogether(
          run,
          out,
          projects.map((name) => join(out, name)),
        );
    },

    async addStack(run, name, stack, links, isLinked) {
      const dir = join(out, name);
      const own = { ...options, dir, out: dir, stack, backend: undefined, providers: undefined };
      const { named } = await stackToAdd(run, dir, own, {});
      const stacks = Object.fromEntries(
        [...links].flatMap(([key, target]) => (target ? [[key, linkName(target)]] : [])),
      );
      const config =
        Object.keys(stacks).length > 0
          ? [{ key: LINKS_KEY, value: JSON.stringify(stacks), secret: false, isStructured: true }]
          : [];
      return {
        async translate(root) {
          const runners = await runnersOf(root);
          const given = compileOptions(root, runners, dir, isLinked);
          const key = `${name} ${codeHash(given.configuration)}`;
          if (!programs.has(key))
            programs.set(
              key,
              compileProgram({ ...given, library: { ...EMPTY_LIBRARY, written: written(), isShared: true } }),
            );
          const program = await programs.get(key)!;
          const settings = program.settingsOf(given);
          const compiled = { ...program, ...settings, config: [...settings.config, ...config] };
          return translate(
            run,
            root,
            compiled,
            { dir, stack: { ...named, runners }, backend, notes: [], isShared: true },
            own,
          );
        },
        guide: () => ({ usage: [], heading: "" }),
      };
    },

    async link(reader, links) {
      const file = await configFile(reader);
      if (!file || links.size === 0 || !existsSync(file)) return;
      const document = parseDocument(new TextDecoder().decode(await readFile(file)));
      const stale = [...links].filter(
        ([key, target]) => document.getIn(["config", LINKS_KEY, key]) !== (target && linkName(target)),
      );
      for (const [key, target] of stale) {
        if (target) document.setIn(["config", LINKS_KEY, key], linkName(target));
        else document.deleteIn(["config", LINKS_KEY, key]);
      }
      if (stale.length > 0) await writeFile(file, document.toString({ lineWidth: 0 }));
    },

    async removeConfig(record) {
      const file = await configFile(record);
      if (file) await rm(file, { force: true });
    },
  };
}

/** Two stacks share a compiled program if their roots have the same text. */
const codeHash = ({ modules }: Configuration): string =>
  createHash("sha256")
    .update(JSON.stringify(modules.map(({ files }) => files.map(({ text }) => text))))
    .digest("hex");
