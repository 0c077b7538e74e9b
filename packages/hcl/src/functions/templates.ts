import { ValueError, type Value } from "@iac-interop/core-values";
import { asEntries, asString, dynamicType, markSecret, stringType } from "@iac-interop/core-values/internal";
import { evaluate } from "../eval/evaluate.ts";
import { limits } from "../limits.ts";
import { HclError } from "../syntax/error.ts";
import { parseTemplate } from "../syntax/parse.ts";
import { references } from "../syntax/references.ts";
import { isIdentifier } from "../syntax/scanner.ts";
import { fromUtf8 } from "./bytes.ts";
import { fail, param, refuse, type Definitions, type FunctionContext } from "./define.ts";
import { describePath, pathParameter, readFile } from "./files.ts";

let depth = 0;

// The unused side of a conditional is evaluated too, so sound recursion reaches the depth limit and comes back.
// A template that includes itself twice would do that without end.
const MAX_OVERFLOWS = 1000;
let overflows = 0;

/** `source` is what the template came from. When it is secret, a message holds nothing from the template. */
function render(text: string, file: string, source: Value, vars: Value, context: FunctionContext): Value {
  const variables = asEntries(vars);
  if (![...variables.keys()].every(isIdentifier)) {
    fail("a variable's name must start with a letter, and hold only letters, digits, underscores and dashes");
  }
  if (depth === 0) overflows = 0;
  if (depth >= limits.templateDepth || overflows >= MAX_OVERFLOWS) {
    overflows++;
    refuse(`templates include each other past the limit of ${limits.templateDepth} levels`);
  }
  depth++;
  try {
    const template = parseTemplate(text, file);
    const missing = references(template).find(({ root }) => !variables.has(root));
    if (missing)
      throw new HclError(`the template uses "${missing.root}", which is not among its variables`, missing.range);
    return markSecret(evaluate(template, { ...context, variables }), source.secret || vars.secret);
  } catch (error) {
    if (!(error instanceof HclError)) throw error;
    if (error.cause instanceof ValueError && error.cause.code === "limit") throw error.cause;
    return fail(source.secret ? `the template has a fault on line ${error.line}` : error.message);
  } finally {
    depth--;
  }
}

export const templateFunctions: Definitions = {
  templatefile: {
    parameters: [pathParameter, param("vars", dynamicType)],
    returns: dynamicType,
    mayReturnNull: true,
    readsFiles: true,
    run([path, vars], context) {
      const text = fromUtf8(readFile(path!, context), describePath(path!));
      return render(text, asString(path!), path!, vars!, context);
    },
  },
  templatestring: {
    parameters: [param("data", stringType, { keepsMarks: true }), param("vars", dynamicType, { keepsMarks: true })],
    returns: dynamicType,
    mayReturnNull: true,
    run: ([data, vars], context) => render(asString(data!), "<template>", data!, vars!, context),
  },
};
