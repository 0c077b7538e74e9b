import { quoteHcl } from "@iac-interop/core-values/internal";
/** A number under `count`, a string under `for_each`. */
export type InstanceKey = number | string;

export interface ModuleStep {
  readonly name: string;
  readonly key?: InstanceKey | undefined;
}

/** `module.a["x"].aws_subnet.b[0]`. With no keys at all, it is the address of a block in the configuration. */
export interface Address {
  readonly module: readonly ModuleStep[];
  readonly mode: "managed" | "data";
  readonly type: string;
  readonly name: string;
  readonly key?: InstanceKey | undefined;
}

/** One configured provider: `module.a.provider["registry.terraform.io/hashicorp/aws"].west`. */
export interface ProviderAddress {
  /** The names of the module calls that lead to its block. */
  readonly module: readonly string[];
  /** `host/namespace/name`; a bare name in state that Terraform 0.12 wrote. */
  readonly source: string;
  readonly alias?: string | undefined;
  /** OpenTofu's providers can have `for_each`. */
  readonly key?: InstanceKey | undefined;
}

const unescapes: Record<string, string> = { n: "\n", r: "\r", t: "\t" };

function unquote(body: string): string {
  return body.replace(/\\(u[\da-fA-F]{4}|U[\da-fA-F]{8}|.)|\$\$\{|%%\{/gsu, (match, escape?: string) => {
    if (escape === undefined) return match.slice(1);
    return escape.length > 2 ? String.fromCodePoint(parseInt(escape.slice(1), 16)) : (unescapes[escape] ?? escape);
  });
}

/** `[0]`, `["a"]`, or nothing. */
export function formatKey(key: InstanceKey | undefined): string {
  return key === undefined ? "" : `[${typeof key === "number" ? key : quoteHcl(key)}]`;
}

/** The root module is the empty string. */
export function formatModule(module: readonly ModuleStep[]): string {
  return module.map(({ name, key }) => `module.${name}${formatKey(key)}`).join(".");
}

export function formatAddress({ module, mode, type, name, key }: Address): string {
  const own = `${mode === "data" ? "data." : ""}${type}.${name}${formatKey(key)}`;
  return module.length ? `${formatModule(module)}.${own}` : own;
}

/** The address of the block that declares an instance, which is how state records dependencies. */
export function configAddress({ module, mode, type, name }: Address): string {
  return formatAddress({ module: module.map((step) => ({ name: step.name })), mode, type, name });
}

export function formatProviderAddress({ module, source, alias, key }: ProviderAddress): string {
  const provider = source.includes("/") ? `provider${formatKey(source)}` : `provider.${source}`;
  return [...module.map((name) => `module.${name}`), provider, ...(alias ? [alias] : [])].join(".") + formatKey(key);
}

function invalid(text: string, what: string): Error {
  return new Error(`${JSON.stringify(text)} is not the address of ${what}`);
}

/** Splits off the leading `module.NAME[KEY]` pairs. The rest are names, each with its key if it has one. */
function split(text: string, what: string): { module: ModuleStep[]; rest: ModuleStep[] } {
  const step = /([\p{ID_Continue}-]+)(?:\[(?:(\d+)|"((?:[^"\\]|\\.)*)")\])?(?:\.(?!$)|$)/suy;
  const rest: ModuleStep[] = [];
  while (step.lastIndex < text.length) {
    const [, name, index, quoted] = step.exec(text) ?? [];
    if (name === undefined) throw invalid(text, what);
    if (index !== undefined) rest.push({ name, key: Number(index) });
    else rest.push(quoted === undefined ? { name } : { name, key: unquote(quoted) });
  }
  const module: ModuleStep[] = [];
  while (rest.length > 1 && rest[0]!.name === "module" && rest[0]!.key === undefined)
    module.push(rest.splice(0, 2)[1]!);
  return { module, rest };
}

export function parseModule(text: string): ModuleStep[] {
  const { module, rest } = split(text, "a module");
  if (rest.length) throw invalid(text, "a module");
  return module;
}

export function parseAddress(text: string): Address {
  const { module, rest } = split(text, "a resource");
  const mode = rest[0]?.name === "data" ? "data" : "managed";
  const [type, last, extra] = mode === "data" ? rest.slice(1) : rest;
  if (!type || !last || extra || type.key !== undefined || rest[0]!.key !== undefined)
    throw invalid(text, "a resource");
  return { module, mode, type: type.name, ...last };
}

export function parseProviderAddress(text: string): ProviderAddress {
  const { module, rest } = split(text, "a provider");
  const head = rest.shift();
  const source = head?.key ?? rest.shift()?.name;
  const [alias, extra] = rest;
  if (head?.name !== "provider" || typeof source !== "string" || extra) throw invalid(text, "a provider");
  return {
    module: module.map(({ name }) => name),
    source,
    ...(alias && { alias: alias.name }),
    ...(alias?.key !== undefined && { key: alias.key }),
  };
}
