// The commands for a repository with many roots.
import { existsSync, realpathSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { resolve } from "node:path";
import { nodeFileSystem } from "@iac-interop/hcl";
import type { Diagnostic } from "../model/diagnostic.ts";
import type { WorkspaceManifest } from "../model/manifest.ts";
import type { MigrateOptions, RunOptions } from "../model/options.ts";
import type { Run } from "../model/ports.ts";
import type { Report } from "../model/report.ts";
import type { Repository } from "../model/repository.ts";
import { outcomeOf, parallelism, requestOf, type Routes } from "../pipeline/repository.ts";
import { chooseStacks, fullPlace, movedStacks } from "../record/workspace.ts";
import { makeReport } from "../report/report.ts";
import { workspaceReport } from "../report/repository.ts";
import { discoverStacks, isRepository } from "../repository/discover.ts";
import { estateFileText, readEstateFile } from "../repository/estate-file.ts";
import { surveyRepository } from "../repository/survey.ts";
import { withRun } from "../run/run.ts";
import { sideBySide } from "../run/side-by-side.ts";
import { concealSettings } from "../secrets/known.ts";
import { assess } from "../targets/pulumi/translate.ts";
import { redacted, refusal } from "../text/diagnostics.ts";
import { shellWord } from "../text/words.ts";
import { findSource, refuseUnfit, routeOf } from "./routes.ts";

export const repositoryRoutes: Routes = (from) => routeOf(from, "pulumi");

/** Whether a command is for a whole repository, and not for one project. */
export const wantsRepository = (dir: string, { estate, from }: Pick<MigrateOptions, "estate" | "from">): boolean =>
  estate !== undefined || ((from ?? "terraform") === "terraform" && isRepository(dir));

/** A repository as its estate file describes it. Without one, this refuses unless its files leave nothing to guess. */
export async function openRepository(
  run: Run,
  given: string,
  estate: string | undefined,
  manifest?: WorkspaceManifest,
): Promise<Repository> {
  if (!existsSync(given)) throw refusal("no-source", `${given} does not exist.`, "Name the repository's folder.");
  const dir = realpathSync(given);
  const moved = new Map(
    manifest ? movedStacks(manifest).map(({ name, place }) => [name, place && fullPlace(dir, place)]) : [],
  );
  const { entries, unread } = estate
    ? { entries: await readEstateFile(estate, dir, [...moved.keys()]), unread: [] }
    : await discoverStacks(run, dir);
  const guesses = [
    ...entries.flatMap(({ root, stack, guess }) => (guess ? `${root}/${stack}: ${guess}` : [])),
    ...unread,
  ];
  const advice = `Run \`iac-interop discover ${shellWord(given)} --out estate.yaml\`, correct that file, and give it with --estate.`;
  if (guesses.length > 0)
    throw refusal(
      "guessed-estate",
      ["The files do not tell all of this estate. These are guesses:", ...guesses.map((line) => `  ${line}`)].join(
        "\n",
      ),
      advice,
    );
  if (entries.length === 0)
    throw refusal(
      "no-source",
      `${dir} has no root or Terragrunt unit that looks deployed.`,
      "Name them in an estate file.",
    );
  concealSettings(
    run,
    entries.flatMap(({ backendConfig }) => backendConfig),
  );
  return surveyRepository(run, dir, entries, moved);
}

export interface DiscoverOptions extends RunOptions {
  readonly dir: string;
  /** The estate file to write, which must not exist. */
  readonly out?: string | undefined;
}

export interface Discovery {
  /** The text of the estate file. */
  readonly text: string;
  /** Each comes after the stacks that it reads. */
  readonly stacks: readonly {
    readonly name: string;
    readonly reads: readonly string[];
    readonly guess?: string | undefined;
  }[];
  readonly diagnostics: readonly Diagnostic[];
}

/** Finds a repository's roots, their environments and their links. It reads files, and reaches no backend. */
export function discover(options: DiscoverOptions): Promise<Discovery> {
  return withRun(options, async (run) => {
    if (nodeFileSystem.kind(options.dir) !== "directory")
      throw refusal("no-source", `${options.dir} is not a folder.`, "Name the repository's folder.");
    if (options.out && existsSync(options.out))
      throw refusal(
        "out-not-empty",
        `${options.out} exists, and may have your corrections.`,
        "Name another file with --out.",
      );
    const dir = realpathSync(options.dir);
    const { entries, remarks } = await discoverStacks(run, dir);
    if (entries.length === 0)
      throw refusal("no-source", [`${dir} has no root or Terragrunt unit that looks deployed.`, ...remarks].join("\n"));
    const { stacks, notes } = await surveyRepository(run, dir, entries);
    const text = estateFileText(dir, entries, remarks);
    if (options.out) await writeFile(options.out, text, { flag: "wx" });
    return {
      text,
      stacks: stacks.map(({ name, producers, guess }) => ({ name, reads: producers, guess })),
      diagnostics: redacted(run, notes),
    };
  });
}

/** Inspects each stack of a repository. One that cannot be read is a refusal in the report, and does not end the others. */
export async function inspectRepository(run: Run, path: string, options: Partial<MigrateOptions>): Promise<Report> {
  refuseUnfit(options, ["estate", "only", "parallel", "providers"], "an inspection of a repository");
  const { dir, stacks, notes } = await openRepository(run, resolve(path), options.estate);
  const outcomes = await sideBySide(chooseStacks(stacks, options.only), parallelism(options), (stack) =>
    outcomeOf(run, stack.name, async (inner) => {
      const [, source] = await findSource(stack.dir, { from: stack.from });
      const inspection = await source.inspect(inner, stack.dir, requestOf(stack, dir), (project) =>
        assess(project, options.providers),
      );
      const report = makeReport(inner, { ...inspection, checks: [] });
      // The report has the links of the estate, which stay live.
      const diagnostics = report.diagnostics.filter(
        ({ code }) => code !== "remote-state" && code !== "other-deployments",
      );
      return { name: stack.name, status: "waiting", report: { ...report, diagnostics } };
    }),
  );
  const entries = stacks.map(({ name, producers }) => ({ name, producers: [...producers] }));
  return workspaceReport(run, undefined, { source: { dir, absoluteDir: dir }, stacks: entries }, outcomes, notes);
}
