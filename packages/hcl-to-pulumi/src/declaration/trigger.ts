import { asReference, children } from "@iac-interop/hcl";
import type { Expression, Resource } from "@iac-interop/hcl/internal";
import { named, type Code } from "../code/code.ts";
import { arrow } from "../code/text.ts";
import { attribute } from "../expression/access.ts";
import { compile, compileData } from "../expression/expression.ts";
import { arrayCode } from "../expression/literal.ts";
import { itemNames } from "../expression/loop.ts";
import { note, type Scope } from "../scope.ts";
import { holdsInstances, isContainer } from "../shape/shape.ts";
import { declarationOf } from "./references.ts";

// Terraform's `replace_triggered_by` watches what is planned for another resource, and Pulumi's `replacementTrigger`
// watches a value. A whole resource stands as its id and its arguments: those change when it is replaced or updated.

function watchedResource(scope: Scope, expression: Expression): Resource | undefined {
  const reference = asReference(expression);
  const declaration = reference
    ? declarationOf(scope.unit.module, reference)
    : watchedResource(scope, children(expression)[0] as Expression);
  return declaration?.kind === "resource" ? declaration : undefined;
}

function watch(scope: Scope, code: Code, resource: Resource): Code[] {
  const { shape } = code;
  if (isContainer(shape)) {
    const item = named(scope.names.take(`item of ${code.text}`, ...itemNames(code)), shape.element);
    return [
      {
        text: `tf.elements(${code.text}).map(${arrow([item.text], arrayCode(watch(scope, item, resource)).text)})`,
        shape,
      },
    ];
  }
  const names = resource.body.items
    .map((item) => (item.kind === "attribute" ? item.name : item.type))
    .filter((name) => name !== "timeouts");
  const hasId = shape.kind === "instance" && shape.instance.member(code, "id", scope) !== undefined;
  return [...new Set([...(hasId ? ["id"] : []), ...names])].map((name) => attribute(scope, code, name));
}

/** The option for a resource's triggers, if it has any. */
export function triggerOption(scope: Scope, { lifecycle: { replaceTriggeredBy } }: Resource): string[] {
  const values = replaceTriggeredBy.flatMap((expression) => {
    const [code, resource] = [compile(scope, expression), watchedResource(scope, expression)];
    // Nothing outside can change a terraform_data, so for it the two meanings are the same.
    if (resource?.type !== "terraform_data") {
      note(
        scope,
        expression.range,
        "Pulumi replaces when this value changes, even by a change made outside Pulumi that no argument undoes. Terraform did only for a planned change.",
      );
    }
    const isWhole = holdsInstances(code.shape) && code.shape.timing === "now";
    return resource && isWhole ? watch(scope, code, resource) : [compileData(scope, expression)];
  });
  return values.length > 0 ? [`replacementTrigger: tf.output(${arrayCode(values).text})`] : [];
}
