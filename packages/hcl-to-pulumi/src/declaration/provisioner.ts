import type { Type } from "@iac-interop/core-values";
import { listType, mapType, stringType, boolType } from "@iac-interop/core-values/internal";
import type { Provisioner, Resource } from "@iac-interop/hcl/internal";
import type { Mapping } from "@iac-interop/pulumi-adapter/state";
import { named, type Code } from "../code/code.ts";
import { camel } from "../code/names.ts";
import { arrow, memberText, property } from "../code/text.ts";
import { compileAs, objectCode } from "../expression/literal.ts";
import { bind, note, refuse, type Scope } from "../scope.ts";
import { instanceOf, INTEGER, NEVER, STRING, type Shape } from "../shape/shape.ts";
import { resourceName } from "./expansion.ts";
import { pairOf } from "./pair.ts";
import { isHosted } from "./provider.ts";

// `local-exec` becomes a resource hook. A migration creates and deletes nothing, so it never runs one.

const SETTINGS = new Map<string, Type>([
  ["command", stringType],
  ["working_dir", stringType],
  ["interpreter", listType(stringType)],
  ["environment", mapType(stringType)],
  ["quiet", boolType],
]);

/** On Pulumi's own plugins the engine runs the hook, and our host does not. */
const NOTES = {
  create: "This local-exec is now an afterCreate hook. If it fails, the update fails, but the resource is not tainted.",
  destroy:
    "This local-exec is now a beforeDelete hook. Give `pulumi destroy` the flag --run-program, and keep the hook in the program until its resource is deleted.",
};

export interface Hooks {
  readonly statements: readonly string[];
  readonly names: readonly string[];
}

/** Inside a hook, the resource is what the engine reports, with its secrets as Outputs. */
function selfOf(scope: Scope, provisioner: Provisioner, name: string, mapping: Mapping): Code {
  const late: Shape = { kind: "any", timing: "maybe", nullable: true, deep: true };
  const member = (attribute: string): Code | undefined => {
    const field = mapping.fields.get(attribute);
    if (field?.nested)
      return refuse(
        scope,
        provisioner.range,
        "unsupported",
        `A provisioner cannot read the block self.${attribute}.`,
        "Pass what it needs through a terraform_data.",
      );
    return field && { text: `${name}${memberText(field.name)} ?? null`, shape: late, total: true, hint: field.name };
  };
  const whole = (): Code =>
    objectCode(new Map([...mapping.fields.keys()].map((attribute) => [attribute, member(attribute)!])));
  return named(
    name,
    instanceOf({ typeName: "never", asData: NEVER, member: (_, attribute) => member(attribute), whole }),
  );
}

/**
 * The hooks of one kind. Those that run on creation belong to an instance, whose name is `owner`. Those that run on
 * deletion belong to the block, since the program no longer declares an instance that is being deleted.
 */
export function compileHooks(
  scope: Scope,
  resource: Resource,
  mapping: Mapping,
  when: Provisioner["when"],
  owner = resourceName(scope.unit, resource.name),
): Hooks {
  const hooks = resource.provisioners.flatMap((provisioner, position) => {
    if (provisioner.when !== when) return [];
    if (provisioner.type !== "local-exec") {
      refuse(
        scope,
        provisioner.range,
        "unsupported",
        `The ${provisioner.type} provisioner cannot be migrated.`,
        "Remove it, which changes nothing that is deployed, and run its step from your pipeline.",
      );
      return [];
    }
    if (!isHosted(scope, resource)) note(scope, provisioner.range, "provisioner-as-hook", NOTES[when]);
    const [self, key] = [scope.names.take("hook self", "self"), scope.names.take("hook key", "key", "instanceKey")];
    let inner = bind(scope, "self", selfOf(scope, provisioner, self, mapping));
    if (when === "destroy")
      inner = bind(
        bind(inner, "each", pairOf({ key: named(key, STRING) })),
        "count",
        pairOf({ index: named(key, INTEGER) }),
      );

    const { comments } = scope.unit.compilation;
    const settings = provisioner.body.items.map((item) => {
      const type = item.kind === "attribute" && SETTINGS.get(item.name);
      if (!type)
        return `${refuse(scope, item.range, "invalid-configuration", "local-exec has no such setting.").text},`;
      return comments.around(item.comments, `${property(camel(item.name), compileAs(inner, item.value, type).text)},`);
    });
    if (provisioner.onFailure === "continue") settings.push("continueOnFailure: true,\n");
    const name = scope.unit.names.take(
      `hook ${resource.address} ${position}`,
      camel(resource.name, "on", when),
      camel(resource.name, resource.type, "on", when),
    );
    const id = `[${owner}, "${resource.type}", ${position}]`;
    return [
      {
        name,
        statement: comments
          .around(
            provisioner.comments,
            `const ${name} = tf.localExec(${id}, ${arrow([self, key], `{\n${settings.join("")}}`)});`,
          )
          .trim(),
      },
    ];
  });
  return { statements: hooks.map(({ statement }) => statement), names: hooks.map(({ name }) => name) };
}
