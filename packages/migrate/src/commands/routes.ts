// Every source and target, with the options that each takes. An option fits a route if either end takes it.
import type { MigrateOptions } from "../model/options.ts";
import type { Source, Target } from "../model/ports.ts";
import type { Route } from "../pipeline/route.ts";
import { cdktfSource } from "../sources/cdktf/index.ts";
import { pulumiSource } from "../sources/pulumi/index.ts";
import { terraformSource } from "../sources/terraform/index.ts";
import { terragruntSource } from "../sources/terragrunt/index.ts";
import { pulumiTarget } from "../targets/pulumi/index.ts";
import { terraformTarget } from "../targets/terraform/index.ts";
import { obstacle, refusal, Refusal } from "../text/diagnostics.ts";

/** The options that fit only some routes, with their flags. */
const FLAGS = {
  workspace: "--workspace",
  flags: "--var or --var-file",
  state: "--state",
  backendConfig: "--backend-config",
  only: "--only",
  keepConstructs: "--keep-constructs",
  estate: "--estate",
  parallel: "--parallel",
  stack: "--stack",
  backend: "--backend",
  secretsProvider: "--secrets-provider",
  providers: "--providers",
  mappings: "--mapping",
  providerSources: "--provider-source",
  allowPlaintextState: "--allow-plaintext-state",
} as const;

type Option = keyof typeof FLAGS;
type Listed<End> = End & { readonly options: readonly Option[] };

/** A path is tried against the sources in this order. */
const sources: Readonly<Record<string, Listed<Source>>> = {
  cdktf: { ...cdktfSource, options: ["workspace", "flags", "only", "keepConstructs"] },
  pulumi: { ...pulumiSource, options: ["stack", "backend", "state", "mappings", "providerSources"] },
  terragrunt: { ...terragruntSource, options: [] },
  terraform: { ...terraformSource, options: ["workspace", "flags", "state", "backendConfig"] },
};

const targets: Readonly<Record<string, Listed<Target>>> = {
  pulumi: { ...pulumiTarget, options: ["stack", "backend", "secretsProvider", "providers", "mappings"] },
  terraform: { ...terraformTarget, options: ["allowPlaintextState"] },
};

/** The options of a migration of a whole repository, whose estate file has the others. */
export const REPOSITORY_OPTIONS: readonly Option[] = [
  "estate",
  "only",
  "parallel",
  "backend",
  "secretsProvider",
  "providers",
];

/** The source that `--from` names, or else the first that knows the path as its own. */
export async function findSource(
  path: string,
  options: Partial<Omit<MigrateOptions, "from">> & { readonly from?: string | undefined },
): Promise<[name: string, Listed<Source>]> {
  for (const [name, source] of Object.entries(sources))
    if (options.from ? options.from === name : await source.detect(path, { ...options, from: undefined }))
      return [name, source];
  throw refusal(
    "no-route",
    `There is no source named ${options.from}.`,
    `Name one of: ${Object.keys(sources).join(", ")}.`,
  );
}

/** Refuses each option that is given and is not among those that fit. `what` names the job, after "does not apply to". */
export function refuseUnfit(options: Partial<MigrateOptions>, fitting: readonly Option[], what: string): void {
  const isGiven = (option: Option): boolean => [options[option] ?? []].flat().some((value) => value !== false);
  const unfit = (Object.keys(FLAGS) as Option[]).filter((option) => isGiven(option) && !fitting.includes(option));
  const obstacles = unfit.map((option) => {
    const takers = (ends: typeof sources | typeof targets, word: string): string[] =>
      Object.values(ends).flatMap(({ title, options }) => (options.includes(option) ? [`${word} ${title}`] : []));
    const ofRepository = REPOSITORY_OPTIONS.includes(option) && !targets.pulumi!.options.includes(option);
    const uses = [
      ...takers(sources, "from"),
      ...(ofRepository ? ["of a repository"] : []),
      ...takers(targets, "to"),
    ].join(", or ");
    return obstacle(
      "unfit-flag",
      `${FLAGS[option]} does not apply to ${what}.`,
      `It is for a migration ${uses}. Leave it out.`,
    );
  });
  if (obstacles.length > 0) throw new Refusal(obstacles);
}

/** The route between two tools. It refuses a pair that has none, and any of `options` that does not fit it. */
export function routeOf(from: string, to: string, options: Partial<MigrateOptions> = {}): Route {
  const [source, target] = [sources[from], targets[to]];
  const read = target && source?.read[target.form];
  if (!source || !read) {
    const others = Object.keys(targets).filter((name) => source?.read[targets[name]!.form]);
    const advice = others.length > 0 ? `It moves with --to ${others.join(" or ")}.` : "Upgrade iac-interop.";
    throw refusal("no-route", `There is no migration from ${source?.title ?? from} to ${target?.title ?? to}.`, advice);
  }
  refuseUnfit(options, [...source.options, ...target.options], `a migration from ${source.title} to ${target.title}`);
  if (options.keepConstructs && (to !== "pulumi" || (options.providers ?? "hosted") !== "hosted"))
    throw refusal("unfit-flag", "--keep-constructs is for a migration to Pulumi, on our own host.", "Leave it out.");
  const readCode: Route["readCode"] = async (run, dir, request) =>
    source.readCode?.(run, dir) ?? (await source.read.configuration!(run, dir, request)).roots[0]!.code.project;
  return { from, to, read, readCode, openStates: source.openStates, target };
}
