import { type Json, parseJson, unknown, type Value, valueFromJson } from "@iac-interop/core-values";
import { mapChildren, stepKey, objectValue, markSecret } from "@iac-interop/core-values/internal";

export type PlannedAction = "create" | "update" | "replace" | "delete" | "forget" | "no-op";

export interface PlannedChange {
  readonly address: string;
  readonly action: PlannedAction;
  /** Both have the types that JSON implies, and their secret marks. `after` has its unknowns. */
  readonly before: Value;
  readonly after: Value;
  /** Set where a `moved` block has yet to be applied. */
  readonly movedFrom?: string | undefined;
  /** Set where an `import` block has yet to be applied. */
  readonly importing?: boolean;
}

/** What a dry run would change. It leaves out data sources, and whatever would stay as it is. */
export interface Plan {
  readonly resources: readonly PlannedChange[];
  /** The `address` of each is the output's name. */
  readonly outputs: readonly PlannedChange[];
}

const field = (json: Json | undefined, name: string | number): Json | undefined =>
  json instanceof Map ? json.get(String(name)) : Array.isArray(json) ? json[Number(name)] : undefined;

/** A plan gives a value's unknowns and secrets as two trees of `true` beside it, and leaves unknown keys out. */
function overlay(value: Value, unknowns: Json | undefined, secrets: Json | undefined): Value {
  if (unknowns === true) return markSecret(unknown(), secrets === true);
  const absent = unknowns instanceof Map ? [...unknowns].filter(([, flag]) => flag === true) : [];
  const whole =
    value.data instanceof Map
      ? objectValue([...value.data, ...absent.map(([key]) => [key, unknown()] as const)])
      : value;
  const inner = mapChildren(whole, (item, step) =>
    overlay(item, field(unknowns, stepKey(step)), field(secrets, stepKey(step))),
  );
  return markSecret(inner, secrets === true);
}

function changeOf(address: string, change: Json | undefined): PlannedChange {
  const actions = field(change, "actions") as PlannedAction[];
  const side = (name: string): Value =>
    overlay(
      valueFromJson(field(change, name) ?? null),
      field(change, `${name}_unknown`),
      field(change, `${name}_sensitive`),
    );
  return {
    address,
    action: actions.length > 1 ? "replace" : actions[0]!,
    before: side("before"),
    after: side("after"),
  };
}

/** Reads what `show -json` prints for a saved plan. */
export function readPlan(text: string): Plan {
  const json = parseJson(text);
  const resources = ((field(json, "resource_changes") ?? []) as Json[]).flatMap((entry) => {
    const change = field(entry, "change");
    const movedFrom = field(entry, "previous_address") as string | undefined;
    const importing = field(change, "importing") !== undefined;
    const idle = field(field(change, "actions"), 0) === "no-op" && !movedFrom && !importing;
    if (idle || field(entry, "mode") !== "managed") return [];
    return [{ ...changeOf(field(entry, "address") as string, change), movedFrom, importing }];
  });
  const outputs = [...((field(json, "output_changes") ?? []) as Map<string, Json>)].map(([name, change]) =>
    changeOf(name, change),
  );
  return { resources, outputs: outputs.filter(({ action }) => action !== "no-op") };
}
