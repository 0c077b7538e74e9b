import type { Type } from "@iac-interop/core-values";
import {
  collectionType,
  dynamicType,
  isCollectionType,
  isPrimitiveType,
  objectType,
  stringType,
} from "@iac-interop/core-values/internal";
import type { Module, Resource } from "@iac-interop/hcl/internal";
import * as js from "../../tree/build.ts";
import { camel } from "../../tree/names.ts";
import type { Expr, Statement } from "../../tree/nodes.ts";
import { type Code, receiver } from "../code.ts";
import { builderNode } from "../constants.ts";
import { nativeMember } from "../expression/access.ts";
import { compileAs } from "../expression/literal.ts";
import { note, refuse, type Scope } from "../scope.ts";
import { ANY, type Instance, instanceOf, objectOf, recordOf, type Shape, STRING, timed } from "../shape/shape.ts";
import { shapeOfType } from "../shape/terraform-type.ts";
import { DYNAMIC, pulumiType } from "../shape/typescript-type.ts";
import { declare, type EmittedResource, expand } from "./expansion.ts";

/** Another stack that moves to Pulumi in the same migration, under the same stack name. */
export interface ReferencedStack {
  readonly project: string;
  readonly outputs: ReadonlyMap<string, { readonly type: Type; readonly secret: boolean }>;
}

/** A `terraform_remote_state`, as a reference to the stack that its state becomes, if that moves too. */
export function compileRemoteState(scope: Scope, resource: Resource): Statement[] {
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
  const common = { type: pulumiType("StackReference"), asData: ANY, whole: byName };
  const outputs: Instance = {
    ...common,
    member(from, name) {
      const output = other.outputs.get(name);
      if (!output) return refuse(scope, range, "remote-state", `The stack ${other.project} has no output ${name}.`);
      const shape = timed(output.type.kind === "string" ? STRING : ANY, "output");
      return {
        node: js.method(receiver(from), "requireOutput", js.literal(name)),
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
  const name = js.template([
    js.method(js.PULUMI, "getOrganization"),
    `/${other.project}/`,
    js.method(js.PULUMI, "getStack"),
  ]);
  const made = js.method(
    js.PULUMI,
    "StackReference",
    js.literal(resource.name),
    js.object([js.property("name", name)]),
  );
  return declare(scope, address, { node: { ...made, isNew: true }, shape: instanceOf(reference) });
}

const MAYBE_LATE: Shape = { kind: "any", timing: "maybe", nullable: true, deep: true };
const OUTPUTS = recordOf("object", MAYBE_LATE);
const stateShape = (outputs: Shape): Shape =>
  objectOf(
    new Map<string, Shape>([
      ["outputs", outputs],
      ...["backend", "config", "defaults", "workspace"].map((name) => [name, MAYBE_LATE] as const),
    ]),
  );

/** A state that stays in Terraform is read on each run. */
function readState(scope: Scope, { address, body, range }: Resource, name: Expr): EmittedResource {
  const { compilation } = scope.unit;
  const { options } = compilation;
  let isLocal = true;
  const settings = body.items.map((item) => {
    if (item.kind !== "attribute")
      return js.item(
        refuse(
          scope,
          item.range,
          "invalid-configuration",
          "terraform_remote_state has no blocks.",
          "Write config = { ... }.",
        ),
      );
    const code = compileAs(
      scope,
      item.value,
      item.name === "backend" || item.name === "workspace" ? stringType : dynamicType,
    );
    if (item.name === "backend") isLocal = code.literal === undefined || code.literal === "local";
    return js.property(item.name, code, { comments: item.comments });
  });
  settings.push(js.property("name", name));
  if (options.configuration.root.encryption)
    settings.push(js.property("encryption", compilation.liftSecret(options.stateEncryption ?? "", "state_encryption")));
  const types = scope.unit.isRoot ? options.linkTypes?.get(address) : undefined;
  const how = isLocal ? "A local path still starts at the source's folder." : "That needs tofu or terraform on PATH.";
  if (!types) note(scope, range, "remote-state", `The program goes on reading this Terraform state. ${how}`);
  const typed = new Map([...(types ?? [])].filter(([output]) => isNamedIn(scope.unit.module, output)));
  const builders = Array.from(typed, ([output, type]) => js.property(output, builderNode(hintOf(type))));
  if (builders.length > 0) settings.push(js.property("types", js.object(builders)));
  const start = isLocal
    ? [compilation.rootPath(scope.unit, "path.root", options.wayToSource ?? options.sourceDir)]
    : [];
  return {
    node: js.helper("remoteState", js.object(settings, true), ...start),
    shape: stateShape(typed.size > 0 ? typedOutputs(typed) : OUTPUTS),
    promised: true,
  };
}

const isNamedIn = (module: Module, output: string): boolean =>
  module.files.some(({ text }) => text.split(/[^\w-]+/).includes(output));

/** A stack's outputs are JSON. This is as much of a type as it takes to give such a value its Terraform type again. */
function hintOf(type: Type): Type {
  if (isPrimitiveType(type) || (isCollectionType(type) && isPrimitiveType(type.element))) return type;
  if (isCollectionType(type)) return collectionType(type.kind, hintOf(type.element));
  if (type.kind !== "object") return dynamicType;
  const hints = Array.from(type.attributes, ([name, inner]) => [name, hintOf(inner)] as const);
  const needed = hints.filter(([, hint]) => !["string", "bool", "dynamic"].includes(hint.kind));
  return needed.length > 0 ? objectType(needed) : dynamicType;
}

/** The outputs of another root. Inside `try`, one that is missing must pick the next branch, so it is looked up. */
function typedOutputs(types: ReadonlyMap<string, Type>): Shape {
  return instanceOf({
    type: DYNAMIC,
    asData: OUTPUTS,
    whole: (from) => ({ node: js.as(from, DYNAMIC), shape: OUTPUTS, total: from.total, vague: true }),
    member(from, name, { guard }) {
      const type = types.get(name);
      const isPlain = type && isPrimitiveType(isCollectionType(type) ? type.element : type);
      return isPlain && !guard ? nativeMember(from, name, timed(shapeOfType(type), "maybe")) : undefined;
    },
  });
}
