// What a root's files tell without `init`, providers or a backend: where its state is, what it reads, and what it calls.
import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fromJs, isKnown, parseJson, reveal, toJs, unknown, type Value, valueFromJson } from "@iac-interop/core-values";
import { asEntries, children, objectValue, stepKey } from "@iac-interop/core-values/internal";
import { type Body, evaluate, type Expression, HclError, nodeFileSystem, parseBody } from "@iac-interop/hcl";
import { type Block, configFileNames, Problems, readFolder, type Scope } from "@iac-interop/hcl/internal";
import { nameOf } from "@iac-interop/hcl/internal/build";
import type { Backend } from "@iac-interop/tf-bridge/internal";
import type { StackEntry } from "../../model/repository.ts";
import { isSetting, portablePath } from "../../run/files.ts";
import { placeOfState, UNTOLD } from "./place.ts";
import { REMOTE_STATE } from "./providers.ts";

export const hasConfiguration = (dir: string): boolean =>
  nodeFileSystem.kind(dir) === "directory" && configFileNames(nodeFileSystem, dir, true).length > 0;

/** The top-level blocks of a folder. It throws an `HclError` if a file does not parse. */
export function blocksIn(dir: string): Block[] {
  if (!hasConfiguration(dir)) return [];
  const problems = new Problems();
  const folder = readFolder(nodeFileSystem, dir, ".", configFileNames(nodeFileSystem, dir, true), undefined, problems);
  if (!folder) problems.throwIfAny();
  return [...(folder?.files ?? []), ...(folder?.overrides ?? [])].flatMap(({ blocks }) => blocks);
}

export const ofType = (blocks: readonly Body["items"][number][], type: string): Block[] =>
  blocks.filter((each): each is Block => each.kind === "block" && each.type === type);

export const argumentOf = ({ body }: Block, name: string): Expression | undefined =>
  body.items.flatMap((item) => (item.kind === "attribute" && item.name === name ? item.value : []))[0];

/** The value, or an unknown if the files alone do not give one. */
function valueOf(expression: Expression | undefined, scope: Scope = {}): Value {
  try {
    return expression ? evaluate(expression, scope) : fromJs(null);
  } catch (error) {
    if (error instanceof HclError) return unknown();
    throw error;
  }
}

const plain = (value: Value): unknown => (isKnown(value) ? toJs(reveal(value)) : UNTOLD);

function settingsOf({ items }: Body, scope?: Scope): Record<string, unknown> {
  return Object.fromEntries(
    items.map((item) => [
      nameOf(item),
      item.kind === "block" ? settingsOf(item.body, scope) : plain(valueOf(item.value, scope)),
    ]),
  );
}

/** The `backend` or `cloud` block among these top-level blocks. */
export function backendIn(blocks: readonly Block[], scope?: Scope): Backend | undefined {
  const inner = ofType(blocks, "terraform").flatMap(({ body }) => body.items);
  const block = [...ofType(inner, "backend"), ...ofType(inner, "cloud")].at(-1);
  return block && { type: block.labels[0] ?? "cloud", config: settingsOf(block.body, scope) };
}

/** The values in a file of variables or of backend settings. */
function valuesInFile(file: string): [string, Value][] {
  const text = new TextDecoder().decode(readFileSync(file));
  if (file.endsWith(".json")) return [...asEntries(valueFromJson(parseJson(text)))];
  return parseBody(text, file).items.flatMap((item): [string, Value][] =>
    item.kind === "attribute" ? [[item.name, valueOf(item.value)]] : [],
  );
}

/** A scope with a module's variables and locals. Everything else is unknown. */
function scopeOf(
  blocks: readonly Block[],
  variables: ReadonlyMap<string, Value>,
  workspace: string,
  path: string,
): Scope {
  const locals = new Map(
    ofType(blocks, "locals").flatMap(({ body }) => body.items.map((item) => [nameOf(item), item])),
  );
  const values = new Map<string, Value>();
  function find(root: string, name: string): Value {
    if (root === "terraform" || root === "tofu") return fromJs(workspace);
    if (root === "path") return fromJs(name === "module" ? path : ".");
    const local = root === "local" && locals.get(name);
    if (local && local.kind === "attribute") return valueOf(local.value, scope);
    const declared = root === "var" && ofType(blocks, "variable").find(({ labels }) => labels[0] === name);
    const fallback = declared && argumentOf(declared, "default");
    return (declared && variables.get(name)) || (fallback ? valueOf(fallback) : unknown());
  }
  const scope: Scope = {
    resolve({ root, steps: [name] }) {
      const key = `${root}.${name}`;
      // The first entry ends a cycle of locals.
      if (!values.has(key)) values.set(key, unknown()).set(key, find(root, String(name)));
      return { value: values.get(key)!, steps: name === undefined ? 0 : 1 };
    },
  };
  return scope;
}

/** A scope for each instance of a block. One whose `for_each` is unknown counts as one. */
function instancesOf(block: Block, scope: Scope): Scope[] {
  if (valueOf(argumentOf(block, "count"), scope).data === 0) return [];
  const each = valueOf(argumentOf(block, "for_each"), scope);
  if (each.isNull || !each.known) return [scope];
  return children(each).map(([step, value]) => {
    const key = Array.isArray(each.data) ? value : fromJs(stepKey(step));
    return {
      ...scope,
      variables: {
        each: objectValue([
          ["key", key],
          ["value", value],
        ]),
      },
    };
  });
}

export interface Outline {
  readonly place: string | undefined;
  /** Each `terraform_remote_state`, with the place that it reads if the files tell. */
  readonly reads: readonly { readonly name: string; readonly place: string | undefined }[];
  readonly modules: readonly string[];
}

/** The source of each module call: a folder if it is local. */
export function calledModules(
  dir: string,
  blocks: readonly Block[],
): { call: Block; source: string; isLocal: boolean }[] {
  return ofType(blocks, "module").map((call) => {
    const source = String(valueOf(argumentOf(call, "source")).data);
    const isLocal = /^\.\.?[/\\]/.test(source);
    return { call, isLocal, source: isLocal ? resolve(dir, source) : source };
  });
}

/** The settings of a root's last `init`, which complete a partial backend if the entry gives none. */
function initialised(dir: string): Backend["config"] {
  const file = join(dir, ".terraform", "terraform.tfstate");
  return (existsSync(file) && (JSON.parse(readFileSync(file, "utf8")) as { backend?: Backend }).backend?.config) || {};
}

export function outlineOf({ dir, workspace = "default", varFiles, backendConfig }: StackEntry): Outline {
  const [reads, modules] = [new Array<Outline["reads"][number]>(), new Set<string>()];
  function visit(folder: string, variables: ReadonlyMap<string, Value>, above: readonly string[]): Backend | undefined {
    const blocks = blocksIn(folder);
    const scope = scopeOf(blocks, variables, workspace, portablePath(dir, folder) || ".");
    for (const block of ofType(blocks, "data").filter(({ labels }) => labels[0] === REMOTE_STATE)) {
      for (const inner of instancesOf(block, scope)) {
        const [type, named] = ["backend", "workspace"].map((name) => plain(valueOf(argumentOf(block, name), inner)));
        const config = valueOf(argumentOf(block, "config"), inner);
        const settings = Object.fromEntries(children(config).map(([step, item]) => [stepKey(step), plain(item)]));
        const isTold = typeof type === "string" && named !== UNTOLD && config.known;
        const place = isTold ? placeOfState(type, settings, String(named ?? "default"), dir) : undefined;
        reads.push({ name: block.labels[1]!, place });
      }
    }
    for (const { call, source, isLocal } of calledModules(folder, blocks)) {
      modules.add(source);
      const given = call.body.items.flatMap((item) => (item.kind === "attribute" ? item : []));
      const values = new Map(given.map(({ name, value }) => [name, valueOf(value, scope)]));
      if (isLocal && ![folder, ...above].includes(source)) visit(source, values, [folder, ...above]);
    }
    return backendIn(blocks, scope);
  }

  const automatic = nodeFileSystem.list(dir).filter((name) => /^(terraform|.*\.auto)\.tfvars(\.json)?$/.test(name));
  const files = [
    ...automatic
      .sort((a, b) => Number(b.startsWith("terraform.")) - Number(a.startsWith("terraform.")))
      .map((name) => join(dir, name)),
    ...varFiles,
  ];
  const { type = "local", config = {} } = visit(dir, new Map(files.flatMap(valuesInFile)), []) ?? {};
  const given = backendConfig.flatMap((each) =>
    isSetting(each) ? [each.split(/=(.*)/s, 2)] : valuesInFile(each).map(([name, value]) => [name, plain(value)]),
  );
  const settings = { ...config, ...(backendConfig.length > 0 ? Object.fromEntries(given) : initialised(dir)) };
  return { place: placeOfState(type, settings, workspace, dir), reads, modules: [...modules] };
}
