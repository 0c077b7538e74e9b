import { asReference, children, type Expression } from "@iac-interop/hcl";
import type { Resource } from "@iac-interop/hcl/internal";
import * as js from "../../tree/build.ts";
import type { Expr, Property } from "../../tree/nodes.ts";
import { keyOf } from "../../tree/visit.ts";
import { type Code, named } from "../code.ts";
import { attribute } from "../expression/access.ts";
import { compile, compileData } from "../expression/expression.ts";
import { arrayCode } from "../expression/literal.ts";
import { itemNames } from "../expression/loop.ts";
import { note, type Scope } from "../scope.ts";
import { holdsInstances, isContainer } from "../shape/shape.ts";
import { isHosted } from "./installed.ts";
import { declarationOf } from "./references.ts";

// Terraform's `replace_triggered_by` watches what is planned for another resource, and so does `tf.changeOf` on our
// host. Pulumi's own plugins report no plans, so there the `replacementTrigger` watches a value. A whole resource then
// stands as its id and its arguments: those change when it is replaced or updated.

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
    const item = named(scope.names.take(`item of ${keyOf(code.node)}`, ...itemNames(code)), shape.element);
    const each = js.arrow([item], arrayCode(watch(scope, item, resource)));
    return [{ node: js.method(js.helper("elements", code), "map", each), shape }];
  }
  const names = resource.body.items
    .map((item) => (item.kind === "attribute" ? item.name : item.type))
    .filter((name) => name !== "timeouts");
  const hasId = shape.kind === "instance" && shape.instance.member(code, "id", scope) !== undefined;
  return [...new Set([...(hasId ? ["id"] : []), ...names])].map((name) => attribute(scope, code, name));
}

/** The instances that an entry names, and then the steps to an attribute of theirs. */
function changeOf(scope: Scope, expression: Expression): Expr {
  const steps: Expr[] = [];
  let node = expression;
  while ((node.kind === "attribute" || node.kind === "index") && !namesInstances(scope, node)) {
    steps.unshift(node.kind === "attribute" ? js.literal(node.name) : compileData(scope, node.key).node);
    node = children(node)[0] as Expression;
  }
  return js.helper("changeOf", compile(scope, node), ...steps);
}

/** Whether an expression is `type.name`, or one instance of that. */
function namesInstances(scope: Scope, node: Expression): boolean {
  const isBlock = (inner: Expression): boolean => asReference(inner)?.steps.length === 1;
  const { count, forEach } = watchedResource(scope, node)!;
  return isBlock(node) || (node.kind === "index" && isBlock(node.collection) && Boolean(count ?? forEach));
}

/** The option for a resource's triggers, if it has any. */
export function triggerOption(scope: Scope, own: Resource): Property[] {
  const { replaceTriggeredBy } = own.lifecycle;
  const isPlanned = (expression: Expression): boolean =>
    [own, watchedResource(scope, expression)].every((resource) => resource && isHosted(scope, resource));
  const changes = replaceTriggeredBy.filter(isPlanned).map((expression) => changeOf(scope, expression));
  const values = replaceTriggeredBy
    .filter((each) => !isPlanned(each))
    .flatMap((expression) => {
      const [code, resource] = [compile(scope, expression), watchedResource(scope, expression)];
      // Nothing outside can change a terraform_data, so for it the two meanings are the same.
      if (resource?.type !== "terraform_data") {
        note(
          scope,
          expression.range,
          "trigger-on-value",
          "Pulumi replaces when this value changes, even by a change made outside Pulumi that no argument undoes. Terraform did only for a planned change.",
        );
      }
      const isWhole = holdsInstances(code.shape) && code.shape.timing === "now";
      return resource && isWhole ? watch(scope, code, resource) : [compileData(scope, expression)];
    });
  const all = [...changes, ...(values.length > 0 ? [js.helper("output", arrayCode(values))] : [])];
  return all.length > 0 ? [js.property("replacementTrigger", all.length > 1 ? js.array(...all) : all[0]!)] : [];
}
