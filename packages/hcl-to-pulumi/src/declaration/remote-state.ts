import type { Type } from "@iac-interop/core-values";
import { dynamicType, stringType } from "@iac-interop/core-values/internal";
import type { Resource } from "@iac-interop/hcl/internal";
import { receiver, type Code } from "../code/code.ts";
import { camel } from "../code/names.ts";
import { property, quote, templateText } from "../code/text.ts";
import { compileAs } from "../expression/literal.ts";
import { note, refuse, type Scope } from "../scope.ts";
import { ANY, instanceOf, objectOf, recordOf, STRING, timed, type Instance, type Shape } from "../shape/shape.ts";
import { declare, expand, type EmittedResource } from "./expansion.ts";

/** Another stack that moves to Pulumi in the same migration, under the same stack name. */
export interface ReferencedStack {
  readonly project: string;
  readonly outputs: ReadonlyMap<string, { readonly type: Type; readonly secret: boolean }>;
}

export const isRemoteState = ({ mode, type }: Resource): boolean =>
  mode === "data" && type === "terraform_remote_state";

/** A `terraform_remote_state`, as a reference to the stack that its state becomes, if that moves too. */
export function compileRemoteState(scope: Scope, resource: Resource): string {
  const { unit } = scope;
  const { address, range, body, count, forEach, enabled } = resource;
  const other = unit.isRoot ? unit.compilation.options.stackReferences?.get(address) : undefined;
  const hasDefaults = body.items.some((item) => item.kind === "attribute" && item.name === "defaults");
  if (!other)
    return declare(
      scope,
      address,
      expand(scope, resource, (inner, name) => readState(inner, resource, name)),
    );
  if (count || forEach || enabled || hasDefaults) {
    const message =
      "A terraform_remote_state of a stack that moves too cannot have defaults, count or for_each. Pass its values in as variables.";
    return declare(scope, address, refuse(scope, range, "remote-state", message));
  }
  const byName = (): Code =>
    refuse(scope, range, "remote-state", `${address} can only be read one output at a time, as in outputs.NAME.`);
  const common = { typeName: "pulumi.StackReference", asData: ANY, whole: byName };
  const outputs: Instance = {
    ...common,
    member(from, name) {
      const output = other.outputs.get(name);
      if (!output) return refuse(scope, range, "remote-state", `The stack ${other.project} has no output ${name}.`);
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

const MAYBE_LATE: Shape = { kind: "any", timing: "maybe", nullable: true, deep: true };
const STATE = objectOf(
  new Map<string, Shape>([
    ["outputs", recordOf("object", MAYBE_LATE)],
    ...["backend", "config", "defaults", "workspace"].map((name) => [name, MAYBE_LATE] as const),
  ]),
);

/** A state that stays in Terraform is read on each run. */
function readState(scope: Scope, { body, range }: Resource, name: string): EmittedResource {
  const { compilation } = scope.unit;
  const { comments, options } = compilation;
  let isLocal = true;
  const settings = body.items.map((item) => {
    if (item.kind !== "attribute")
      return refuse(
        scope,
        item.range,
        "invalid-configuration",
        "terraform_remote_state has no blocks.",
        "Write config = { ... }.",
      ).text;
    const code = compileAs(
      scope,
      item.value,
      item.name === "backend" || item.name === "workspace" ? stringType : dynamicType,
    );
    if (item.name === "backend") isLocal = code.literal === undefined || code.literal === "local";
    return comments.around(item.comments, `${property(item.name, code.text)},`);
  });
  settings.push(`${property("name", name)},\n`);
  if (options.configuration.root.encryption)
    settings.push(`encryption: ${compilation.liftSecret(options.stateEncryption ?? "", "state_encryption").text},\n`);
  const how = isLocal ? "A local path still starts at the source's folder." : "That needs tofu or terraform on PATH.";
  note(scope, range, "remote-state", `The program goes on reading this Terraform state. ${how}`);
  return {
    text: `tf.remoteState({\n${settings.join("")}}${isLocal ? `, ${quote(options.wayToSource ?? options.sourceDir)}` : ""})`,
    shape: STATE,
    promised: true,
  };
}
