import { existsSync, readFileSync } from "node:fs";
import { cp, writeFile } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import type { Json } from "@iac-interop/core-values";
import { stringifyJson } from "@iac-interop/core-values/internal";
import { at, entriesAt, STACK_FILE, textAt } from "@iac-interop/pulumi-cdktf/internal";
import { LOCK_FILE } from "@iac-interop/tf-bridge/internal";
import { linkProviders } from "../../engines/terraform/link-providers.ts";
import { REMOTE_STATE } from "../../engines/terraform/providers.ts";
import { refusal } from "../../text/diagnostics.ts";
import type { SynthesizedStack } from "./synth.ts";

export interface LinkedStack extends SynthesizedStack {
  /** By the name of each `terraform_remote_state` that reads another stack of the app, that stack's name. */
  readonly reads: ReadonlyMap<string, string>;
  /** The app's stacks that read this one, chosen or not. */
  readonly readers: readonly string[];
}

const readersOf = ({ json }: SynthesizedStack): [string, Json][] => entriesAt(json, "data", REMOTE_STATE);

/** Terraform starts a relative path from where it runs, and here that is the working copy. */
function anchorLocalState(stack: SynthesizedStack): void {
  const readers = readersOf(stack).filter(([, reader]) => textAt(reader, "backend") === "local");
  const own = at(stack.json, "terraform", "backend", "local");
  for (const settings of [own, ...readers.map(([, reader]) => at(reader, "config"))]) {
    if (!(settings instanceof Map)) continue;
    for (const [name, usual] of [
      ["path", "terraform.tfstate"],
      ["workspace_dir", "terraform.tfstate.d"],
    ] as const) {
      const path = textAt(settings, name) ?? usual;
      if (!path.includes("${") && (settings === own || settings.has(name)))
        settings.set(name, resolve(stack.originalDir, path));
    }
  }
}

/** The settings that say where a backend keeps a state. */
const PLACES: Record<string, readonly string[]> = { local: ["path"], s3: ["bucket", "key"], gcs: ["bucket", "prefix"] };

function isStateOf(stack: SynthesizedStack, name: string, reader: Json): boolean {
  if (name === `cross-stack-reference-input-${stack.path}`.replaceAll("/", "--").replace(/[^\w-]/g, "")) return true;
  const backend = textAt(reader, "backend") ?? "";
  const [own, read] = [at(stack.json, "terraform", "backend", backend), at(reader, "config")];
  const sameWorkspace = [undefined, "${terraform.workspace}"].includes(textAt(reader, "workspace"));
  return (
    sameWorkspace &&
    own !== undefined &&
    (PLACES[backend]?.every((key) => textAt(own, key) === textAt(read, key)) ?? false)
  );
}

/** The chosen stacks, or all, each after those that it depends on. */
export function orderStacks(all: readonly SynthesizedStack[], only: readonly string[] = []): LinkedStack[] {
  all.forEach(anchorLocalState);
  const names = all.map(({ name }) => name);
  const ordered = new Map<string, LinkedStack>();

  function add(name: string, needing: readonly string[]): void {
    const stack = all.find((candidate) => candidate.name === name);
    const [last] = needing.slice(-1);
    if (!stack) {
      const lack = last
        ? `The stack ${last} depends on the stack ${name}, which is missing`
        : `The app has no stack ${name}`;
      throw refusal("no-stack", `${lack}.`, `Its stacks are: ${names.join(", ")}.`);
    }
    if (needing.includes(name))
      throw refusal(
        "stack-cycle",
        `These stacks depend on each other: ${needing.join(", ")}.`,
        "Break the circle first.",
      );
    if (only.length > 0 && !only.includes(name))
      throw refusal(
        "stack-left-out",
        `The stack ${last} depends on ${name}.`,
        `Move them together: add --only ${name}.`,
      );
    if (ordered.has(name)) return;
    const reads = new Map(
      readersOf(stack).flatMap(([id, reader]) => {
        const producer = all.find((other) => other !== stack && isStateOf(other, id, reader));
        return producer ? [[id, producer.name] as const] : [];
      }),
    );
    const dependencies = [...new Set([...stack.dependencies, ...reads.values()])];
    for (const other of dependencies) add(other, [...needing, name]);
    const readers = all.filter(
      (other) => other !== stack && readersOf(other).some((each) => isStateOf(stack, ...each)),
    );
    ordered.set(name, { ...stack, dependencies, reads, readers: readers.map((other) => other.name) });
  }
  for (const name of only.length > 0 ? only : names) add(name, []);
  return [...ordered.values()];
}

/** Gives the working copy of a stack what `init` left in the original. */
export async function prepareStack({ dir, originalDir, json }: SynthesizedStack): Promise<void> {
  await writeFile(join(dir, STACK_FILE), stringifyJson(json, "  "));
  await linkProviders(originalDir, dir);
  // A remote backend's settings may have come from `-backend-config`.
  const isLocal = at(json, "terraform", "backend", "local") !== undefined;
  for (const name of ["environment", ...(isLocal ? [] : ["terraform.tfstate"])]) {
    const file = join(originalDir, ".terraform", name);
    if (existsSync(file)) await cp(file, join(dir, ".terraform", name), { dereference: true });
  }
}

/** Which CLI deployed a stack, where no lock file says so. */
export function engineOf({ dir, json }: SynthesizedStack, env: NodeJS.ProcessEnv): string | undefined {
  const named = /^(tofu|terraform)\b/.exec(basename(env.TERRAFORM_BINARY_NAME ?? ""))?.[1];
  if (named || existsSync(join(dir, LOCK_FILE))) return named;
  const state = textAt(json, "terraform", "backend", "local", "path");
  return state && existsSync(state) && readFileSync(state, "utf8").includes("registry.terraform.io/")
    ? "terraform"
    : undefined;
}
