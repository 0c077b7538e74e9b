import { type Address, parseAddress } from "@iac-interop/core-resources/internal";
import type { Names } from "@iac-interop/pulumi-cdktf/internal";

/** The address of the root module's block that an instance belongs to. */
function rootBlock({ module: [call], mode, type, name }: Address): string {
  return call ? `module.${call.name}` : `${mode === "data" ? "data." : ""}${type}.${name}`;
}

/** Gives each address its new name: the flat one, or its own with a module step for each construct. */
export function renamer(names: Names, layout: "flat" | "nested"): (address: Address) => Address {
  return (address) => {
    const found = names.get(rootBlock(address));
    if (!found) return address;
    const [call, ...rest] = address.module;
    const isNested = layout === "nested" && (call !== undefined || address.mode === "managed");
    const around = isNested ? found.constructs.map((name) => ({ name })) : [];
    const name = isNested ? found.own : found.flat;
    return call
      ? { ...address, module: [...around, { ...call, name }, ...rest] }
      : { ...address, module: around, name };
  };
}

/** What a path of module calls becomes. */
export function renameModules(rename: (address: Address) => Address, module: Address["module"]): Address["module"] {
  return module.length === 0 ? module : rename({ ...parseAddress("any.thing"), module }).module;
}

/** A block's address in cdktf, with its flat name. */
export const flatAddress = (names: Names, was: string): string =>
  was.replace(/[^.]+$/, (name) => names.get(was)?.flat ?? name);
