import type { Call } from "@iac-interop/hcl";
import * as js from "../../tree/build.ts";
import type { Code } from "../code.ts";
import { installedProvider, providerType } from "../declaration/installed.ts";
import { refuse, type Scope } from "../scope.ts";
import { NEVER } from "../shape/shape.ts";
import { shapeOfType } from "../shape/terraform-type.ts";
import { stringCode } from "./conversion.ts";
import { compileData } from "./expression.ts";
import { lift, strictCall } from "./late.ts";

/** `provider::aws::arn_parse(x)`, which the provider's own binary answers. */
export function compileProviderCall(scope: Scope, { name, args, expandFinal, range }: Call): Code {
  const [, local, own] = name.split("::");
  const type = providerType(scope.unit.module, local!);
  const provider = installedProvider(scope, type, range);
  const signature = provider?.schemas.functions.get(own!);
  if (!signature) return refuse(scope, range, "unknown-function", `The provider ${type} has no function named ${own}.`);
  const codes = args.map((arg) => compileData(scope, arg));
  const id = { node: js.member(scope.unit.compilation.generated(type), "providerId"), shape: NEVER };
  const invoke = (...given: Code[]): Code => ({
    ...strictCall("providerFunction", [id, stringCode(own!), ...given], shapeOfType(signature.returns, true)),
    vague: true,
  });
  if (!expandFinal) return invoke(...codes);
  return lift(scope, codes.slice(-1), (rest) =>
    invoke(...codes.slice(0, -1), { ...rest, node: js.spread(js.helper("sequence", rest)) }),
  );
}
