import { createRequire } from "node:module";
import { createInterface } from "node:readline/promises";
import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import type { AddResult } from "../commands/add.ts";
import type { InspectOptions } from "../commands/inspect.ts";
import type { MigrateOptions, RunOptions, VariableFlag } from "../model/options.ts";
import type { Report } from "../model/report.ts";
import { repositoryMarkdown } from "../report/repository.ts";
import { conversionText, discoveryText, inspectionText, summaryText } from "../report/text.ts";
import { colorsFor } from "../text/colors.ts";

const [DONE, REFUSED, NOT_VERIFIED] = [0, 1, 2];

// The commands take a while to load, and `--help` needs none of them.
const commands = () => import("../index.ts");

const interrupt = new AbortController();
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"] as const) {
  process.on(signal, () => {
    const isSwitch = ["retire", "rollback"].includes(program.args[0] ?? "");
    if (!interrupt.signal.aborted) console.error(isSwitch ? "Stopping" : "Stopping, and undoing what was written");
    const state = isSwitch
      ? "Run the same command again to finish."
      : "What had not finished was undone, and the source is as it was.";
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
  const isDoubtful = report.checks.some(({ ok }) => !ok) || (strict && report.notes.length > 0);
  process.exitCode = report.stacks?.some(({ status }) => status === "failed")
    ? REFUSED
    : isDoubtful
      ? NOT_VERIFIED
      : DONE;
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
const onlyFlag = [
  "--only <root[/stack]>",
  "only this part of a repository, or this stack of a cdktf app; may be repeated",
  (one: string, all: string[] = []) => [...all, one],
] as const;
const estateFlag = [
  "--estate <file>",
  "the estate file of a repository (default: discover, if nothing must be guessed)",
] as const;
const parallelFlag = [
  "--parallel <count>",
  "how many stacks of a repository at once (default: the processors, up to 8)",
  (text: string): number => {
    if (/^[1-9]\d*$/.test(text)) return Number(text);
    throw new InvalidArgumentError("It must be a whole number, 1 or more.");
  },
] as const;

program
  .command("discover")
  .description("find a repository's roots, their environments and their links; it reads files, and reaches no backend")
  .argument("<dir>", "the repository's folder")
  .option("--out <file>", "the estate file to write (default: print it)")
  .option(...jsonFlag)
  .action(async (dir: string, flags: { out?: string; json?: boolean }) => {
    const found = await (await commands()).discover({ ...run, dir, out: flags.out });
    if (flags.json) return console.log(json(found));
    if (!flags.out) console.log(found.text);
    console[flags.out ? "log" : "error"](discoveryText(found, dir, flags.out));
  });

program
  .command("inspect")
  .description("list what is deployed, which values are secret, and what would stop a migration")
  .argument("<path>", "a state file, a Pulumi checkpoint, a project's folder, or a repository")
  .option(...estateFlag)
  .option(...onlyFlag)
  .option(...parallelFlag)
  .option("--stack <name>", "the Pulumi stack (default: dev)")
  .option("--backend <url>", "where Pulumi keeps the state (default: your login)")
  .addOption(providersFlag())
  .option(...mappingFlag)
  .option(...sourceFlag)
  .option(...jsonFlag)
  .action(async (path: string, flags: Pick<InspectOptions, "stack" | "backend" | "providers"> & { json?: boolean }) => {
    const report = await (await commands()).inspect({ ...flags, ...run, path, mappings, providerSources });
    console.log(flags.json ? json(report) : report.stacks ? repositoryMarkdown(report) : inspectionText(report));
  });

// The two kinds of flag share one list, because a later one wins whichever kind it is.
const variables: VariableFlag[] = [];

program
  .command("migrate")
  .description(
    "turn a deployed Terraform, OpenTofu, cdktf or Pulumi project into one of another tool, move its state, and verify it",
  )
  .argument("<dir>", "the folder of the project or the repository, which is never written to")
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
  .option(...estateFlag)
  .option(...onlyFlag)
  .option(...parallelFlag)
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
  .option("--keep-constructs", "from cdktf to Pulumi: copy the app, and run it at each update")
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
  .option(...onlyFlag)
  .option(...parallelFlag)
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
  const command = program
    .command(name)
    .description(description)
    .argument("<out>", "the folder that migrate wrote")
    .option("--stack <name>", "only the projects that have this stack")
    .option(...onlyFlag)
    .option("--yes", "do not ask")
    .action(async (out: string, { yes = false, ...flags }: { yes?: boolean; stack?: string; only?: string[] }) => {
      const { done } = await (await commands())[name]({ ...flags, ...run, out, confirm: (steps) => ask(steps, yes) });
      console.log(done.length > 0 ? done.join("\n") : "There is nothing left to do.");
    });
  if (name === "retire")
    command.option("--mirror-outputs", "keep the old state's outputs, and have each pulumi up keep them current");
}

const add = program
  .command("add")
  .description("in any Pulumi TypeScript project, add a Terraform provider, a Terraform module, or cdktf");
const showAdded = ({ usage, remarks }: AddResult): void =>
  console.log([...remarks, "", "In your program:", ...usage.map((line) => `  ${line}`)].join("\n"));
add
  .command("provider")
  .description("lock a provider, and generate its types")
  .argument("<namespace/name[@version]>", "such as hashicorp/random@3.9.0")
  .action(async (provider: string) => showAdded(await (await commands()).addProvider({ ...run, dir: ".", provider })));
add
  .command("module")
  .description("generate a function for a module, and lock its providers")
  .argument("<source>", "a registry address with @VERSION, a git URL, or a folder")
  .option("--name <name>", "what to name its folder and its function after (default: the source's last word)")
  .action(async (module: string, { name }: { name?: string }) =>
    showAdded(await (await commands()).addModule({ ...run, dir: ".", module, name })),
  );
add
  .command("cdktf")
  .description("let the program deploy cdktf or cdktn stacks")
  .action(async () => showAdded(await (await commands()).addCdktf({ ...run, dir: "." })));

program
  .command("sdk")
  .description("in a migrated project or after add, add typed classes, and their provider if it is new")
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
  .description("in a migrated project or after add, move providers, modules, sdks/ and vendor/ forward")
  .argument(
    "[names...]",
    'such as aws, aws@6.50.0 "aws@~> 7.0" or the module vpc@6.7.0 (default: all providers, within the lock file\'s constraints)',
  )
  .option("--keep-providers", "move only to this release of iac-interop")
  .action(async (named: string[], { keepProviders }: { keepProviders?: boolean }) => {
    if (keepProviders && named.length > 0) throw new Error("Name providers or give --keep-providers, not both.");
    const providers = keepProviders || named.length > 0 ? named : undefined;
    const result = await (await commands()).upgrade({ ...run, dir: ".", providers });
    if (!result.vendor.to)
      return console.log("MIGRATION.md is up to date. This folder has no Pulumi project to upgrade.");
    for (const { name, from, to } of result.modules)
      console.log(`The module ${name} was generated from ${to}, and had ${from}`);
    for (const { address, from, to } of result.providers)
      console.log(from === to ? `${address} stays at ${to}` : `${address} moved from ${from} to ${to}`);
    console.log(`vendor/ has iac-interop ${result.vendor.to}, and had ${result.vendor.from}`);
    for (const advice of new Set(result.edits.map((edit) => edit.advice))) {
      const places = result.edits.filter((edit) => edit.advice === advice).map(({ file, line }) => `  ${file}:${line}`);
      console.log(`\nTo edit: ${advice}\n${places.join("\n")}`);
    }
    console.log("\nNo stack has changed. Next: check the program's types, then pulumi preview for each stack.");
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
