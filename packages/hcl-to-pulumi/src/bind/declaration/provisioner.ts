import type { Type } from "@iac-interop/core-values";
import { boolType, listType, mapType, stringType } from "@iac-interop/core-values/internal";
import type { Provisioner, Resource } from "@iac-interop/hcl/internal";
import type { Mapping } from "@iac-interop/pulumi-adapter/state";
import * as js from "../../tree/build.ts";
import { camel } from "../../tree/names.ts";
import type { Statement, Sym } from "../../tree/nodes.ts";
import { type Code, named } from "../code.ts";
import { compileAs, objectCode } from "../expression/literal.ts";
import { groupedName } from "../module/components.ts";
import { bind, note, refuse, type Scope } from "../scope.ts";
import { instanceOf, INTEGER, NEVER, type Shape, STRING } from "../shape/shape.ts";
import { resourceName } from "./expansion.ts";
import { NO_TYPE, pairOf } from "./pair.ts";
import { isHosted } from "./installed.ts";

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
  readonly statements: readonly Statement[];
  readonly names: readonly Sym[];
}

/** Inside a hook, the resource is what the engine reports, with its secrets as Outputs. */
function selfOf(scope: Scope, provisioner: Provisioner, name: Sym, mapping: Mapping): Code {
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
    return (
      field && {
        node: js.binary("??", js.member(js.ref(name), field.name), js.literal(null)),
        shape: late,
        total: true,
        hint: field.name,
      }
    );
  };
  const whole = (): Code =>
    objectCode(new Map([...mapping.fields.keys()].map((attribute) => [attribute, member(attribute)!])));
  return named(name, instanceOf({ type: NO_TYPE, asData: NEVER, member: (_, attribute) => member(attribute), whole }));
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
  owner = resourceName(scope.unit, groupedName(scope) ?? resource.name),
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

    const settings = provisioner.body.items.map((item) => {
      const type = item.kind === "attribute" && SETTINGS.get(item.name);
      if (!type) return js.item(refuse(scope, item.range, "invalid-configuration", "local-exec has no such setting."));
      return js.property(camel(item.name), compileAs(inner, item.value, type), { comments: item.comments });
    });
    if (provisioner.onFailure === "continue") settings.push(js.property("continueOnFailure", js.literal(true)));
    const name = scope.unit.names.take(
      `hook ${resource.address} ${position}`,
      camel(resource.name, "on", when),
      camel(resource.name, resource.type, "on", when),
    );
    const id = js.array(owner, js.literal(resource.type), js.literal(position));
    const hook = js.helper("localExec", id, js.arrow([js.ref(self), js.ref(key)], js.object(settings, true)));
    return [
      { name, statement: { ...js.constant(name, hook), comments: { ...provisioner.comments, blankBefore: false } } },
    ];
  });
  return { statements: hooks.map(({ statement }) => statement), names: hooks.map(({ name }) => name) };
}
