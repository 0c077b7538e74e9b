import { builtinProviderFunctions } from "./builtin-provider.ts";
import { cidrFunctions } from "./cidr.ts";
import { conversionFunctions } from "./conversion.ts";
import { cryptoFunctions } from "./crypto.ts";
import type { Definition, Signature } from "./define.ts";
import { encodingFunctions } from "./encoding.ts";
import { fileFunctions } from "./files.ts";
import { formatFunctions } from "./format.ts";
import { mapFunctions } from "./maps.ts";
import { numberFunctions } from "./numbers.ts";
import { regexFunctions } from "./regex.ts";
import { searchFunctions } from "./search.ts";
import { sequenceFunctions } from "./sequences.ts";
import { setFunctions } from "./sets.ts";
import { stringFunctions } from "./strings.ts";
import { structuredFunctions } from "./structured.ts";
import { templateFunctions } from "./templates.ts";
import { timeFunctions } from "./time.ts";

let table: ReadonlyMap<string, Definition> | undefined;

/** Built on first use: templates evaluate expressions, so this module is part of an import cycle. */
export function definitions(): ReadonlyMap<string, Definition> {
  return (table ??= new Map(
    Object.entries({
      ...builtinProviderFunctions,
      ...cidrFunctions,
      ...conversionFunctions,
      ...cryptoFunctions,
      ...encodingFunctions,
      ...fileFunctions,
      ...formatFunctions,
      ...mapFunctions,
      ...numberFunctions,
      ...regexFunctions,
      ...searchFunctions,
      ...sequenceFunctions,
      ...setFunctions,
      ...stringFunctions,
      ...structuredFunctions,
      ...templateFunctions,
      ...timeFunctions,
    }),
  ));
}

/** Every built-in function, by its name without `core::`. */
export function functionSignatures(): ReadonlyMap<string, Signature> {
  return definitions();
}
