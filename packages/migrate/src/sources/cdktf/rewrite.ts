import { stringifyJson } from "@iac-interop/core-values/internal";
import { asReference, type Expression, parseExpression, parseJsonBody, rewrite, rewriteBody } from "@iac-interop/hcl";
import type { Block, Rewriter } from "@iac-interop/hcl/internal";
import { addressOf, bool, call, nameOf, withArguments } from "@iac-interop/hcl/internal/build";
import { isCrossStackOutput, STACK_FILE } from "@iac-interop/pulumi-cdktf/internal";
import { REMOTE_STATE, schemasForJson } from "../../engines/terraform/providers.ts";
import type { PlacedBlock } from "../../model/estate.ts";
import { flatAddress } from "./names.ts";
import type { AppStack } from "./read-app.ts";
import { outputName } from "./rename.ts";

/** A block of the new root module. */
export interface Placed extends PlacedBlock {
  /** Its address in cdktf. */
  readonly was: string;
}

const FILES: Record<string, string> = {
  terraform: "versions",
  provider: "providers",
  variable: "variables",
  output: "outputs",
};
/** Names that one of the targets has another use for. Terraform merges a file whose name ends in `override`. */
const RESERVED = /^(versions|providers|variables|outputs|moved|components)$|override$/;

/** The resources of each outermost construct get a file of their own. */
function fileOf({ type }: Block, construct: string | undefined): string {
  return `${FILES[type] ?? (!construct ? "main" : RESERVED.test(construct) ? `${construct}_resources` : construct)}.tf`;
}

/** The adapter chooses at plan time whether a value from another stack is secret. By now that is known. */
function sharedRead(node: Expression): Expression | undefined {
  if (node.kind !== "index" || node.collection.kind !== "tuple" || node.key.kind !== "conditional") return undefined;
  const [type, , , output, flag] = asReference(node.key.condition)?.steps ?? [];
  return type === REMOTE_STATE && flag === "secret" && isCrossStackOutput(String(output))
    ? node.collection.items[0]?.value
    : undefined;
}

function renaming({ names, producers }: AppStack, markRemote: boolean): Rewriter {
  const renamed = (address: string): string => flatAddress(names, address);
  const replace: Rewriter = (node, bound) => {
    const shared = sharedRead(node);
    if (shared) return rewrite(shared, replace, bound);
    const reference = node.kind === "attribute" || node.kind === "index" ? asReference(node) : undefined;
    if (!reference || bound.includes(reference.root)) return undefined;
    const steps = [reference.root, ...reference.steps].slice(reference.root === "resource" ? 1 : 0);
    const address = steps.join(".");
    if (names.has(address) && reference.root !== "output") return parseExpression(renamed(address));

    const [root, type, id, outputs, output, more] = steps;
    const producer =
      root === "data" && type === REMOTE_STATE && outputs === "outputs" ? producers.get(String(id)) : undefined;
    if (!producer || typeof output !== "string" || more !== undefined) return undefined;
    const object = parseExpression(`${renamed(steps.slice(0, 3).join("."))}.outputs`);
    const read = { kind: "attribute", object, name: outputName(producer.names, output), range: node.range } as const;
    return markRemote && producer.source.snapshot.outputs.get(output)?.secret ? call("sensitive", read) : read;
  };
  return replace;
}

/**
 * A stack's blocks under their new names. Its backend is left out, and so are `moved`, `import` and `removed` blocks,
 * which a clean source has applied. `markRemote` wraps each secret that comes from another stack in `sensitive`.
 */
export function rewriteStack(stack: AppStack, markRemote: boolean): Placed[] {
  const { json, names, source } = stack;
  const parsed = parseJsonBody(stringifyJson(json, "  "), STACK_FILE, schemasForJson(source.providers));
  const blocks = rewriteBody(parsed, renaming(stack, markRemote)).items as Block[];
  return blocks.flatMap((old): Placed[] => {
    const was = addressOf(old);
    const name = names.get(was);
    let block = name ? { ...old, labels: [...old.labels.slice(0, -1), name.flat] } : old;
    if (old.type === "terraform") block = withArguments(block, { backend: undefined, cloud: undefined });
    if (old.type === "output" && source.snapshot.outputs.has(old.labels[0]!)) {
      block = withArguments(block, {
        sensitive: source.snapshot.outputs.get(old.labels[0]!)!.secret ? bool(true) : undefined,
      });
    }
    if (old.type === "locals") {
      const items = old.body.items.map((item) => ({ ...item, name: names.get(`local.${nameOf(item)}`)!.flat }));
      block = { ...old, body: { ...old.body, items } };
    }
    const isSpent =
      ["moved", "import", "removed"].includes(old.type) || (old.type === "terraform" && block.body.items.length === 0);
    return isSpent ? [] : [{ block, was, file: fileOf(old, name?.constructs[0]) }];
  });
}
