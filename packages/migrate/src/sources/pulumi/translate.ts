import { TERRAFORM_PROVIDER_SOURCE } from "@iac-interop/core-resources/internal";
import { hasSecret, type Value } from "@iac-interop/core-values";
import { children, dynamicType } from "@iac-interop/core-values/internal";
import { type Body, parseExpression, references, rewriteBody } from "@iac-interop/hcl";
import type { Block } from "@iac-interop/hcl/internal";
import { attribute, block, bool, text, tuple } from "@iac-interop/hcl/internal/build";
import { withJsonencode } from "../../engines/terraform/hcl/policies.ts";
import type { Diagnostic } from "../../model/diagnostic.ts";
import type { PlacedBlock } from "../../model/estate.ts";
import { note } from "../../text/diagnostics.ts";
import { some } from "../../text/words.ts";
import { argumentItems, isLegacy } from "./bodies.ts";
import { shortUrn } from "./entries.ts";
import { expressionOf, traversal } from "./expressions.ts";
import { withLocals } from "./locals.ts";
import type { Configured, RecoveredProvider, RecoveredResource, RecoveredStack } from "./recovered.ts";
import { referentsAmong } from "./references.ts";
import { VERSIONS_FILE } from "./requirements.ts";
import type { PulumiStack } from "./stack.ts";
import { type Variables, variablesFor } from "./variables.ts";

/** A stack written as HCL. */
export interface StackHcl {
  /** Every block but the one that requires the providers. */
  readonly blocks: readonly PlacedBlock[];
  /** The values of the variables. The sensitive ones are marked. */
  readonly variables: ReadonlyMap<string, Value>;
  /** By address, the arguments that hold a deployed value where the program computed one. */
  readonly pinned: ReadonlyMap<string, readonly string[]>;
  readonly notes: readonly Diagnostic[];
}

interface Written {
  readonly items: Body["items"];
  /** The resources that it refers to. */
  readonly used: ReadonlySet<string>;
  readonly pinned: readonly string[];
}

const OWN_FILES = [VERSIONS_FILE, "providers.tf", "variables.tf", "locals.tf", "outputs.tf"];

/** These resources, and all that they depend on. */
const reachedBy = ({ resources }: RecoveredStack, addresses: Iterable<string>): Set<string> =>
  new Set([...addresses].flatMap((each) => [each, ...resources.get(each)!.instance.dependencies]));

function writeArguments(owner: Configured, label: string, recovered: RecoveredStack, variables: Variables): Written {
  const { config, block: schema, origins, needs, entry } = owner;
  const [all, pinned] = [new Set<string>(), [] as string[]];
  const legacy = isLegacy(schema);
  const items = children(config).flatMap(([step, value]) => {
    const name = step as string;
    const known = origins.get(name);
    // Where state does not tell the properties apart, any dependency may have fed any of them.
    const from = known ?? (entry.propertyDependencies ? [] : needs);
    function write(areNamed: boolean) {
      const referents = referentsAmong(
        [...from].flatMap((each) => recovered.resources.get(each) ?? []),
        areNamed,
      );
      const used = new Set<string>();
      const written = argumentItems(name, value, schema, {
        label,
        legacy,
        referents,
        variables,
        used,
        certain: known !== undefined,
      });
      const explained = reachedBy(recovered, used);
      return { written, used, others: [...(known ?? [])].filter((each) => !explained.has(each)) };
    }
    const strict = write(false);
    const lenient = strict.others.length > 0 ? write(true) : strict;
    const {
      written: [first, ...rest],
      used,
      others,
    } = lenient.others.length < strict.others.length ? lenient : strict;
    for (const each of used) all.add(each);
    if (!first || others.length === 0) return first ? [first, ...rest] : [];
    pinned.push(name);
    const sources = some(others.map((each) => (recovered.resources.has(each) ? each : shortUrn(each))));
    const leading = [`Pinned: the Pulumi program computed this from ${sources}.`];
    return [{ ...first, comments: { ...first.comments, leading } }, ...rest];
  });
  return { items, used: all, pinned };
}

const providerName = ({ type, address: { alias } }: RecoveredProvider): string => (alias ? `${type}.${alias}` : type);

function resourceBlock(
  resource: RecoveredResource,
  written: Written,
  waitsFor: readonly string[],
  createFirst: boolean,
): Block {
  const { instance, provider, preventDestroy, ignoreChanges } = resource;
  const { type, name } = instance.address;
  const ignored =
    ignoreChanges === "all" ? parseExpression("all") : tuple(ignoreChanges.map((path) => traversal(undefined, path)));
  const lifecycle = [
    ...(createFirst ? [attribute("create_before_destroy", bool(true))] : []),
    ...(preventDestroy ? [attribute("prevent_destroy", bool(true))] : []),
    ...(ignoreChanges.length > 0 ? [attribute("ignore_changes", ignored)] : []),
  ];
  const isImplied =
    providerName(provider) === type.split("_")[0] || provider.address.source === TERRAFORM_PROVIDER_SOURCE;
  const whole = block(
    "resource",
    [type, name],
    [
      ...(isImplied ? [] : [attribute("provider", parseExpression(providerName(provider)))]),
      ...written.items,
      ...(waitsFor.length > 0 ? [attribute("depends_on", tuple(waitsFor.map((each) => parseExpression(each))))] : []),
      ...(lifecycle.length > 0 ? [block("lifecycle", [], lifecycle)] : []),
    ],
  );
  // Only the old SDK overlooks a policy's spacing in a plan.
  return withJsonencode(whole, isLegacy(resource.block) ? type : "");
}

/** State records no dependencies of an output, so it is looked for in all resources. */
function outputBlocks(recovered: RecoveredStack, variables: Variables, pinned: string[]): Block[] {
  const referents = referentsAmong(recovered.outputs.size > 0 ? [...recovered.resources.values()] : []);
  return Array.from(recovered.outputs, ([name, value]) => {
    const [used, sensitive] = [new Set<string>(), hasSecret(value)];
    const place = { type: dynamicType, label: name, sensitive, certain: false, referents, variables, used };
    const items = [
      attribute("value", expressionOf(value, place)),
      ...(sensitive ? [attribute("sensitive", bool(true))] : []),
    ];
    if (used.size === 0) pinned.push(name);
    return block("output", [name], items);
  });
}

/** Writes a stack as flat HCL. `createFirst` has the addresses of the resources whose replacement is made first. */
export function translateStack(
  recovered: RecoveredStack,
  config: Pick<PulumiStack, "secretConfig" | "plainConfig">,
  createFirst: ReadonlySet<string>,
): StackHcl {
  const variables = variablesFor(config);
  const blocks: PlacedBlock[] = [];
  const place = (file: string, ...added: Block[]): void => void blocks.push(...added.map((block) => ({ file, block })));
  const pinned = new Map<string, readonly string[]>();

  const settings = new Map<RecoveredProvider, Written>();
  for (const provider of recovered.providers) {
    const { type, address } = provider;
    const written = writeArguments(provider, providerName(provider), recovered, variables);
    settings.set(provider, written);
    pinned.set(`provider.${providerName(provider)}`, written.pinned);
    const alias = address.alias ? [attribute("alias", text(address.alias))] : [];
    if (address.source !== TERRAFORM_PROVIDER_SOURCE)
      place("providers.tf", block("provider", [type], [...alias, ...written.items]));
  }
  // State has the order in which they happened to be made.
  for (const [address, resource] of [...recovered.resources].sort(([a], [b]) =>
    a.localeCompare(b, "en", { numeric: true }),
  )) {
    const written = writeArguments(resource, resource.instance.address.name, recovered, variables);
    pinned.set(address, written.pinned);
    const implied = reachedBy(recovered, [...written.used, ...settings.get(resource.provider)!.used]);
    const indirect = new Set(
      [...resource.needs].flatMap((each) => recovered.resources.get(each)!.instance.dependencies),
    );
    const waitsFor = [...resource.needs].filter((each) => !implied.has(each) && !indirect.has(each)).sort();
    const file = `${resource.components[0]?.slice(0, 100) ?? "main"}.tf`;
    // Terraform merges a file of such a name into the others, where it would have to stand alone.
    const isSpecial = OWN_FILES.includes(file) || /(^|_)override\.tf$/.test(file);
    place(
      isSpecial ? file.replace(/\.tf$/, "_resources.tf") : file,
      resourceBlock(resource, written, waitsFor, createFirst.has(address)),
    );
  }
  const fixedOutputs: string[] = [];
  place("outputs.tf", ...outputBlocks(recovered, variables, fixedOutputs));
  const used = new Set<string>();
  for (const {
    block: { body: own },
  } of blocks)
    rewriteBody(own, (node) => {
      for (const { root, steps } of references(node)) if (root === "var") used.add(String(steps[0]));
      return node;
    });
  place("variables.tf", ...variables.blocks(used));

  const notes = [...pinned].flatMap(([address, names]) => {
    const summary = `${address} has the deployed value of ${names.join(", ")} pinned, where the program computed it from other resources. It will not follow them.`;
    return names.length > 0 ? note("pinned-value", summary, "", { address }) : [];
  });
  const fixed = `These outputs hold their deployed values, since no one resource was found to give them: ${some(fixedOutputs, 20)}.`;
  if (fixedOutputs.length > 0) notes.push(note("pinned-value", fixed));
  return { blocks: withLocals(blocks), variables: variables.values, pinned, notes };
}
