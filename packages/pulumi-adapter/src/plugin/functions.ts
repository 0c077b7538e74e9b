// A defined provider's functions, as Pulumi's invokes. Each takes its parameters by name, and gives `result`.
import type { DefinedProvider, Provider } from "@iac-interop/core-resources";
import {
  type Field,
  hasErrors,
  holdsSecret,
  type LoweredFunction,
  redactText,
  secretTexts,
} from "@iac-interop/core-resources/internal";
import { hasSecret, reveal } from "@iac-interop/core-values";
import { child, markSecret, objectType, objectValue } from "@iac-interop/core-values/internal";
import { ownNames } from "../state/defined.ts";
import { type Mapping, objectMapping } from "../state/mapping.ts";
import { withReserved } from "../state/reserved.ts";
import { functionToken } from "../state/tokens.ts";
import { fromProperties } from "../wire/decode.ts";
import { toProperties } from "../wire/encode.ts";
import type { WireObject } from "../wire/wire.ts";
import { messages } from "./report.ts";

export const resultOf = ({ returns }: LoweredFunction): Field => ({ ...returns, name: "result", terraform: "result" });

const mappingOf = (fields: readonly Field[]): Mapping =>
  objectMapping(objectType(fields.map(({ terraform, type }) => [terraform, type])), ownNames(fields));

export function functionByToken({ name, lowered }: DefinedProvider, token: string): LoweredFunction | undefined {
  return [...lowered.functions.values()].find(({ type }) => functionToken(name, type) === token);
}

/** As in Terraform, the result is secret if any argument is. */
export async function invokeFunction(
  provider: Provider,
  called: LoweredFunction,
  args: WireObject,
): Promise<WireObject> {
  const { type, parameters, returns } = called;
  const given = fromProperties(args, mappingOf(parameters));
  const isSecret = hasSecret(given);
  const { value, diagnostics } = await provider.callFunction(
    type,
    parameters.map(({ terraform }) => reveal(child(given, terraform)!)),
  );
  const mapping = mappingOf([resultOf(called)]);
  const texts = messages(diagnostics, "error", mapping).join("\n");
  if (hasErrors(diagnostics)) throw new Error(redactText(texts, secretTexts(given)));
  const result = markSecret(value, isSecret || holdsSecret(returns));
  return withReserved(toProperties(objectValue([["result", result]]), mapping, "keep"), {});
}
