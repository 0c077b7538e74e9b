import type { Call } from "@iac-interop/hcl";
import type { Code } from "../code/code.ts";
import { installedProvider, providerType } from "../declaration/installed.ts";
import { refuse, type Scope } from "../scope.ts";
import { NEVER } from "../shape/shape.ts";
import { shapeOfType } from "../shape/terraform-type.ts";
import { stringCode } from "./conversion.ts";
import { compileData } from "./expression.ts";
import { strictCall } from "./late.ts";

/** `provider::aws::arn_parse(x)`, which the provider's own binary answers. */
export function compileProviderCall(scope: Scope, { name, args, expandFinal, range }: Call): Code {
  const [, local, own] = name.split("::");
  const type = providerType(scope.unit.module, local!);
  const provider = installedProvider(scope, type, range);
  const signature = provider?.schemas.functions.get(own!);
  if (!signature) return refuse(scope, range, "unknown-function", `The provider ${type} has no function named ${own}.`);
  const codes = args.map((arg) => compileData(scope, arg));
  const id = { text: `${scope.unit.compilation.generated(type)}.providerId`, shape: NEVER };
  if (expandFinal && codes.at(-1)!.shape.timing !== "now")
    return refuse(
      scope,
      range,
      "late-value",
      "A list that comes from a resource cannot be expanded into a provider's function.",
      "Pass its elements one by one.",
    );
  const given = codes.map((code, i) =>
    expandFinal && i === codes.length - 1 ? { ...code, text: `...tf.sequence(${code.text})` } : code,
  );
  return {
    ...strictCall("providerFunction", [id, stringCode(own!), ...given], shapeOfType(signature.returns, true)),
    vague: true,
  };
}
