import { resolve } from "node:path";
import { convert, type Value } from "@iac-interop/core-values";
import { asEntries, compareText, isPrimitiveType, markSecret } from "@iac-interop/core-values/internal";
import { textValue } from "../eval/access.ts";
import type { FileSystem } from "../file-system.ts";
import { callFunction } from "../functions/call.ts";
import { HclError, Problems, type Position } from "../syntax/error.ts";
import { parseBody, parseExpression } from "../syntax/parse.ts";
import { at, constant } from "./block-reader.ts";
import type { Module, Variable } from "./model.ts";
import { readText } from "./source-files.ts";

export interface VariableSources {
  readonly fs: FileSystem;
  /** The root module's folder. A relative `varFile` starts here. */
  readonly dir: string;
  readonly env?: Readonly<Record<string, string | undefined>> | undefined;
  /** `-var NAME=VALUE` and `-var-file FILE`, in the order of the command line: a later one wins. */
  readonly flags?: readonly ({ readonly var: string } | { readonly varFile: string })[] | undefined;
}

/** It is read only if no later source replaces it. */
interface Assignment {
  readonly place: Position;
  readonly read: (variable: Variable) => Value;
}

const start = (file: string): Position => ({ file, line: 1, column: 1 });

/** What a variable holds when it is given this value, or none: converted, with its default, and marked if it is secret. */
export function variableValue(variable: Variable, given: Value | undefined, place: Position): Value {
  const what = `variable "${variable.name}"`;
  const secret = variable.sensitive || variable.ephemeral;
  const converted =
    given &&
    at(place, `the value of ${what} does not fit its type`, () => convert(markSecret(given, secret), variable.type));
  const value = converted && (variable.nullable || !converted.isNull) ? converted : variable.default;
  if (value) return markSecret(value, secret);
  if (given) throw new HclError(`${what} is not nullable, and its value is null`, place);
  throw new HclError(`${what} has no value; set it with --var, --var-file or TF_VAR_${variable.name}`, place);
}

/** The value of every variable of a root module, by Terraform's precedence. Throws an HclErrors that lists every fault. */
export function resolveVariables(root: Module, { fs, dir, env = {}, flags = [] }: VariableSources): Map<string, Value> {
  const problems = new Problems();
  const assignments = new Map<string, Assignment>();
  const addFile = (file: string): void => {
    const entries = problems.attempt(() => fileAssignments(readText(fs, resolve(dir, file), file), file));
    for (const [name, assignment] of entries ?? []) assignments.set(name, assignment);
  };

  for (const name of root.variables.keys()) {
    const text = env[`TF_VAR_${name}`];
    if (text !== undefined) assignments.set(name, textAssignment(text, `TF_VAR_${name}`));
  }
  const names = fs.list(dir).toSorted(compareText);
  ["terraform.tfvars", "terraform.tfvars.json"].filter((name) => names.includes(name)).forEach(addFile);
  names.filter((name) => /\.auto\.tfvars(\.json)?$/.test(name)).forEach(addFile);
  for (const flag of flags) {
    if ("varFile" in flag) {
      addFile(flag.varFile);
      continue;
    }
    const [, name, text] = /^([^=]*)=(.*)$/s.exec(flag.var) ?? [];
    if (name === undefined) problems.add("write this as NAME=VALUE", start("--var"));
    else if (!root.variables.has(name))
      problems.add(`the root module has no variable ${JSON.stringify(name)}`, start("--var"));
    else assignments.set(name, textAssignment(text!, `--var ${name}`));
  }
  // A file that could not be read may hold the values that now seem to be missing.
  problems.throwIfAny();

  const values = new Map<string, Value>();
  for (const [name, variable] of root.variables) {
    const assignment = assignments.get(name);
    problems.attempt(() =>
      values.set(name, variableValue(variable, assignment?.read(variable), assignment?.place ?? variable.range)),
    );
  }
  problems.throwIfAny();
  return values;
}

function textAssignment(text: string, origin: string): Assignment {
  return {
    place: start(origin),
    read: ({ name, type, typeExpression }) =>
      !typeExpression || isPrimitiveType(type)
        ? textValue(text)
        : constant(parseExpression(text, origin), `the value of variable "${name}"`),
  };
}

function fileAssignments(text: string, file: string): [string, Assignment][] {
  if (file.endsWith(".json")) {
    const entries = at(start(file), "a variables file must hold a JSON object", () =>
      asEntries(callFunction("jsondecode", [textValue(text)])),
    );
    return Array.from(entries, ([name, value]) => [name, { place: start(file), read: () => value }]);
  }
  return parseBody(text, file).items.map((item) => {
    if (item.kind === "block")
      throw new HclError(`a variables file holds no blocks; write ${item.type} = ...`, item.range);
    return [
      item.name,
      { place: item.value.range, read: () => constant(item.value, `the value of variable "${item.name}"`) },
    ];
  });
}
