import { createRequire } from "node:module";
import { createInterface } from "node:readline/promises";
import { Command, CommanderError, Option } from "commander";
import type { InspectOptions } from "../commands/inspect.ts";
import type { MigrateOptions, RunOptions, VariableFlag } from "../model/options.ts";
import type { Report } from "../model/report.ts";
import { conversionText, inspectionText, summaryText } from "../report/text.ts";
import { colorsFor } from "../text/colors.ts";

const [DONE, REFUSED, NOT_VERIFIED] = [0, 1, 2];

// The commands take a while to load, and `--help` needs none of them.
const commands = () => import("../index.ts");

const interrupt = new AbortController();
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"] as const) {
  process.on(signal, () => {
    const isSwitch = ["retire", "rollback"].includes(program.args[0] ?? "");
    if (!interrupt.signal.aborted) console.error(isSwitch ? "Stopping" : "Stopping, and undoing what was written");
    const state = isSwitch ? "Run the same command again to finish." : "The source and the target are as they were.";
    interrupt.abort(new Error(`Interrupted. ${state}`));
  });
}
// A reader that goes away, as `head` does, must not end a migration halfway.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

const run: RunOptions = { signal: interrupt.signal, onProgress: (message) => console.error(message) };
const json = (value: unknown): string => JSON.stringify(value, null, 2);

function conclude(report: Report, flags: { json?: boolean; strict?: boolean }): void {
  const { strict = false } = flags;
  if (!flags.json) console.error();
  console.log(flags.json ? json(report) : summaryText(report, strict));
  process.exitCode = report.checks.some(({ ok }) => !ok) || (strict && report.notes.length > 0) ? NOT_VERIFIED : DONE;
}

const { version } = createRequire(import.meta.url)("../../package.json") as { version: string };
const program = new Command("iac-interop")
  .description("Moves a deployed infrastructure project to another tool, and proves that nothing would change.")
  .version(version)
  .showHelpAfterError("Run it with --help to see how it is used.")
  // Commander would quote a mistyped `--var=NAME=SECRET` in full.
  .configureOutput({ outputError: (text, write) => write(text.replace(/('--[\w-]+)=.*'/s, "$1'")) })
  .exitOverride();
const jsonFlag = ["--json", "print one JSON object in place of the summary"] as const;
const pendingFlag = ["--allow-pending-changes", "pass although both sides would replace or delete a resource"] as const;
const mappings: string[] = [];
const providersFlag = (): Option =>
  new Option("--providers <mode>", "what runs the providers under Pulumi (default: hosted)").choices([
    "hosted",
    "bridge",
    "official",
  ]);
const mappingFlag = [
  "--mapping <file>",
  "the names of a Pulumi plugin, from its get-mapping; may be repeated",
  (file: string) => mappings.push(file),
] as const;
const providerSources: string[] = [];
const sourceFlag = [
  "--provider-source <package=namespace/name[@version]>",
  "from Pulumi: the Terraform provider for a package; may be repeated",
  (text: string) => providerSources.push(text),
] as const;

program
  .command("inspect")
  .description("list what is deployed, which values are secret, and what would stop a migration")
  .argument("<path>", "a state file, a Pulumi checkpoint, or a project's folder")
  .option("--stack <name>", "the Pulumi stack (default: dev)")
  .option("--backend <url>", "where Pulumi keeps the state (default: your login)")
  .addOption(providersFlag())
  .option(...mappingFlag)
  .option(...sourceFlag)
  .option(...jsonFlag)
  .action(async (path: string, flags: Pick<InspectOptions, "stack" | "backend" | "providers"> & { json?: boolean }) => {
    const report = await (await commands()).inspect({ ...flags, ...run, path, mappings, providerSources });
    console.log(flags.json ? json(report) : inspectionText(report));
  });

// The two kinds of flag share one list, because a later one wins whichever kind it is.
const variables: VariableFlag[] = [];

program
  .command("migrate")
  .description(
    "turn a deployed Terraform, OpenTofu, cdktf or Pulumi project into one of another tool, move its state, and verify it",
  )
  .argument("<dir>", "the project's folder, which is never written to")
  .addOption(
    new Option("--to <tool>", "the target; terraform is for a cdktf app or a Pulumi stack")
      .choices(["pulumi", "terraform"])
      .makeOptionMandatory(),
  )
  .requiredOption("--out <dir>", "a new or empty folder for the program, or a migrated project to add a stack to")
  .addOption(
    new Option("--from <tool>", "the source (default: what the folder's files show)").choices([
      "terraform",
      "cdktf",
      "pulumi",
    ]),
  )
  .option("--workspace <name>", "the workspace to move (default: the selected one)")
  .option("--stack <name>", "the Pulumi stack (default: dev)")
  .option(
    "--only <stack>",
    "move this stack of a cdktf app, not all; may be repeated",
    (name, names: string[] = []) => [...names, name],
  )
  .option(
    "--backend-config <file|key=value>",
    "a setting of the source's backend, as init takes it; may be repeated",
    (one, all: string[] = []) => [...all, one],
  )
  .option("--state <file>", "read this state file in place of the backend's")
  .option("--var <name=value>", "set a variable; may be repeated", (text) => variables.push({ var: text }))
  .option("--var-file <file>", "set variables from a file; may be repeated", (varFile) => variables.push({ varFile }))
  .option("--backend <url>", "where Pulumi keeps the state (default: your login, else inside the new project)")
  .option("--secrets-provider <name>", "how Pulumi encrypts secrets (default: the backend's own)")
  .addOption(providersFlag())
  .option(...mappingFlag)
  .option(...sourceFlag)
  .option("--allow-plaintext-state", "to Terraform: let a local state and a variables file hold secrets")
  .option(...pendingFlag)
  .option("--strict", "exit with status 2 if there is a note")
  .option("--no-verify", "skip the checks")
  .option(...jsonFlag)
  .action(async (dir: string, flags: Omit<MigrateOptions, "dir"> & { json?: boolean; strict?: boolean }) => {
    conclude(
      await (await commands()).migrate({ ...flags, ...run, dir, flags: variables, mappings, providerSources }),
      flags,
    );
  });

program
  .command("convert")
  .description("write the Pulumi program for Terraform code that is not deployed; it needs no state or credentials")
  .argument("<dir>", "the root module's folder, which is never written to")
  .requiredOption("--out <dir>", "a new or empty folder for the program")
  .action(async (dir: string, { out }: { out: string }) => {
    console.log(conversionText(await (await commands()).convert({ ...run, dir, out }), out));
  });

program
  .command("verify")
  .description("run a migration's checks again")
  .argument("<out>", "the folder that migrate wrote")
  .option("--stack <name>", "only this stack, if several were migrated")
  .option(...pendingFlag)
  .option(...jsonFlag)
  .action(async (out: string, flags: { json?: boolean; allowPendingChanges?: boolean; stack?: string }) =>
    conclude(await (await commands()).verify({ ...flags, ...run, out }), flags),
  );

/** Shows the steps, and asks whether to take them. */
async function ask(steps: readonly string[], isAgreed: boolean): Promise<boolean> {
  console.error(["This will:", ...steps.map((step) => `  - ${step}`), "No cloud resource is changed."].join("\n"));
  if (isAgreed) return true;
  if (!process.stdin.isTTY) throw new Error("There is no terminal to ask on, so nothing was changed. Add --yes.");
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question("Go on? [y/N] ", { signal: interrupt.signal }).finally(() => terminal.close());
  return /^y(es)?$/i.test(answer.trim());
}

for (const [name, description] of [
  ["retire", "after a migration, save the source's state and make it forget its resources"],
  ["rollback", "undo a migration: restore the source's state, and make the target forget its resources"],
] as const) {
  program
    .command(name)
    .description(description)
    .argument("<out>", "the folder that migrate wrote")
    .option("--stack <name>", "only the projects that have this stack")
    .option("--only <root[/stack]>", "only this project; may be repeated", (one, all: string[] = []) => [...all, one])
    .option("--yes", "do not ask")
    .action(async (out: string, { yes = false, ...flags }: { yes?: boolean; stack?: string; only?: string[] }) => {
      const { done } = await (await commands())[name]({ ...flags, ...run, out, confirm: (steps) => ask(steps, yes) });
      console.log(done.length > 0 ? done.join("\n") : "There is nothing left to do.");
    });
}

program
  .command("sdk")
  .description("in a migrated project, add typed classes, and their provider if it is new")
  .argument("<types...>", "such as aws_sqs_queue, or data.aws_region")
  .option("--provider <namespace/name[@version]>", "their provider (default: hashicorp/ and the type's first word)")
  .action(async (types: string[], { provider }: { provider?: string }) => {
    const { added, newProviders } = await (await commands()).addSdk({ ...run, dir: ".", types, provider });
    for (const { address, version } of newProviders)
      console.log(`Locked ${address} ${version}. Give its resources a Provider from its folder in sdks/.`);
    for (const { type, file } of added) console.log(`Added ${type} in ${file}`);
  });

program
  .command("upgrade")
  .description("in a migrated project, move providers, their hashes, sdks/ and vendor/ forward")
  .argument(
    "[providers...]",
    'such as aws, aws@6.50.0 or "aws@~> 7.0" (default: all, within the lock file\'s constraints)',
  )
  .option("--keep-providers", "move only to this release of iac-interop")
  .action(async (named: string[], { keepProviders }: { keepProviders?: boolean }) => {
    if (keepProviders && named.length > 0) throw new Error("Name providers or give --keep-providers, not both.");
    const providers = keepProviders || named.length > 0 ? named : undefined;
    const result = await (await commands()).upgrade({ ...run, dir: ".", providers });
    if (!result.vendor.to)
      return console.log("MIGRATION.md is up to date. This folder has no Pulumi project to upgrade.");
    for (const { address, from, to } of result.providers)
      console.log(from === to ? `${address} stays at ${to}` : `${address} moved from ${from} to ${to}`);
    console.log(`vendor/ has iac-interop ${result.vendor.to}, and had ${result.vendor.from}`);
    for (const advice of new Set(result.edits.map((edit) => edit.advice))) {
      const places = result.edits.filter((edit) => edit.advice === advice).map(({ file, line }) => `  ${file}:${line}`);
      console.log(`\nTo edit: ${advice}\n${places.join("\n")}`);
    }
    console.log("\nNo stack has changed. Next: npm run check, then pulumi preview for each stack.");
  });

try {
  await program.parseAsync();
} catch (error) {
  // Commander has already printed its own errors, and its help.
  const { message } = error as Error;
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? DONE : REFUSED;
  if (!(error instanceof CommanderError)) console.error(`${colorsFor(process.stderr).red("error:")} ${message}`);
  if (process.exitCode === REFUSED && process.argv.includes("--json")) {
    const invalid = { severity: "error", code: "invalid-command", summary: "The command line is not valid." };
    const { diagnostics = [invalid] } = error as { diagnostics?: unknown[] };
    const seconds = { total: Math.round(performance.now()) / 1000, engines: 0 };
    console.log(
      json({
        format: 1,
        verified: false,
        error: error instanceof CommanderError ? invalid.summary : message,
        checks: [],
        notes: [],
        diagnostics,
        seconds,
        resources: [],
      }),
    );
  }
}
