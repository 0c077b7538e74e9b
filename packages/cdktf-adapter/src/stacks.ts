import { createHash } from "node:crypto";
import { asReference, type Expression } from "@iac-interop/hcl";
import * as hcl from "@iac-interop/hcl/internal/build";
import { renderForeign } from "./foreign.ts";
import type { Context, Library, Stack } from "./library.ts";
import { codeOf, jsonOf } from "./syntax.ts";

/** The context in which `stack` resolves its own tokens. */
export function resolveIn<T>(library: Library, stack: Stack, action: (context: Context) => T): T {
  let result: T | undefined;
  const token = { creationStack: [], resolve: (context: Context) => void (result = action(context)) };
  const resolver = new library.DefaultTokenResolver(new library.StringConcat());
  library.Tokenization.resolve(token, { scope: stack, resolver });
  return result as T;
}

/**
 * Reads an expression of `producer` from another stack. Remote state drops Terraform's mark of secrecy, and only
 * Terraform knows which values have it. So the output carries that fact beside the value, and the reader marks it
 * again. The wrapping also lets a null through, which as an output of its own would be left out of state.
 */
export function share(library: Library, producer: Stack, value: Expression, context: Context): Expression {
  const consumer = library.TerraformStack.of(context.scope);
  const written = codeOf(value);
  const hash = createHash("sha256").update(written).digest("hex").slice(0, 8);
  const id = `shared-${written.replace(/\W+/g, "-").slice(0, 60)}-${hash}`.replace(/-+/g, "-");
  if (!producer.node.tryFindChild(id)) {
    const secret = hcl.call("issensitive", hcl.call("jsonencode", value));
    const wrapped = { value: `\${${written}}`, secret: jsonOf(secret) };
    new library.TerraformOutput(producer, id, { value: wrapped, sensitive: true, staticId: true });
  }
  consumer.addDependency(producer);
  const output = renderForeign(library, consumer.registerIncomingCrossStackReference(producer).get(id), context);
  const read = hcl.step(output, "value");
  // A conditional would take the marks of both its arms.
  const choice = hcl.conditional(hcl.step(output, "secret"), hcl.number("1"), hcl.number("0"));
  return hcl.index(hcl.tuple([read, hcl.call("sensitive", read)]), choice);
}

/** Replaces cdktf's own reading of another stack with one that keeps secrecy. */
export function reroute(library: Library, node: Expression, context: Context): Expression | undefined {
  const reference = asReference(node);
  const [type, input, , name, more] = reference?.root === "data" ? reference.steps : [];
  if (type !== "terraform_remote_state" || more !== undefined || !String(name).startsWith("cross-stack-output-"))
    return undefined;
  const consumer = library.TerraformStack.of(context.scope);
  const producer = consumer.dependencies.find((stack) => {
    const reader = consumer.node.tryFindChild(`cross-stack-reference-input-${stack.node.path}`.replaceAll("/", "--"));
    return library.TerraformElement.isTerraformElement(reader) && reader.friendlyUniqueId === input;
  });
  const [output, twin] = (producer?.node.children ?? [])
    .filter(library.TerraformOutput.isTerraformOutput)
    .filter((candidate) => candidate.friendlyUniqueId === name);
  if (!producer || !output) return undefined;
  if (twin) {
    throw new Error(`cdktf gives "${output.node.id}" and "${twin.node.id}" one name. Read them with ref() instead`);
  }
  const value = resolveIn(library, producer, (own) => renderForeign(library, output.value, own));
  return share(library, producer, value, context);
}
