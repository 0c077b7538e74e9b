import type { Type } from "@iac-interop/core-values";
import type { Resource } from "@iac-interop/hcl";
import { receiver, type Code } from "../code/code.ts";
import { camel } from "../code/names.ts";
import { quote, templateText } from "../code/text.ts";
import { refuse, type Scope } from "../scope.ts";
import { ANY, instanceOf, STRING, timed, type Instance } from "../shape/shape.ts";
import { declare } from "./expansion.ts";

/** Another stack that moves to Pulumi in the same migration, under the same stack name. */
export interface ReferencedStack {
  readonly project: string;
  readonly outputs: ReadonlyMap<string, { readonly type: Type; readonly secret: boolean }>;
}

export const isRemoteState = ({ mode, type }: Resource): boolean =>
  mode === "data" && type === "terraform_remote_state";

/** A `terraform_remote_state`, as a reference to the stack that its state becomes. Pulumi keeps its secrets secret. */
export function compileRemoteState(scope: Scope, resource: Resource): string {
  const { unit } = scope;
  const { address, range, body, count, forEach, enabled } = resource;
  const other = unit.isRoot ? unit.compilation.options.stackReferences?.get(address) : undefined;
  const hasDefaults = body.items.some((item) => item.kind === "attribute" && item.name === "defaults");
  if (!other || count || forEach || enabled || hasDefaults) {
    const what = other ? "with defaults, count or for_each" : "of a state that does not move with this one";
    return declare(
      scope,
      address,
      refuse(scope, range, `terraform_remote_state ${what} cannot be migrated yet. Pass its values in as variables.`),
    );
  }
  const byName = (): Code =>
    refuse(scope, range, `${address} can only be read one output at a time, as in outputs.NAME.`);
  const common = { typeName: "pulumi.StackReference", asData: ANY, whole: byName };
  const outputs: Instance = {
    ...common,
    member(from, name) {
      const output = other.outputs.get(name);
      if (!output) return refuse(scope, range, `The stack ${other.project} has no output ${name}.`);
      const shape = timed(output.type.kind === "string" ? STRING : ANY, "output");
      return {
        text: `${receiver(from)}.requireOutput(${quote(name)})`,
        shape,
        secret: output.secret,
        hint: camel(name),
      };
    },
  };
  const reference: Instance = {
    ...common,
    member: (from, name) => (name === "outputs" ? { ...from, shape: instanceOf(outputs) } : byName()),
  };
  const name = `\`\${pulumi.getOrganization()}/${templateText(other.project, false)}/\${pulumi.getStack()}\``;
  const text = `new pulumi.StackReference(${quote(resource.name)}, { name: ${name} })`;
  return declare(scope, address, { text, shape: instanceOf(reference) });
}
