import { hasSecret, type Json, type Value } from "@iac-interop/core-values";
import {
  child,
  JsonNumber,
  markPaths,
  secretSteps,
  type Path,
  type PathStep,
  children,
} from "@iac-interop/core-values/internal";

const field = (json: Json | undefined, name: string): Json | undefined =>
  json instanceof Map ? json.get(name) : undefined;

/** A step that names a set's element by its value ends the path, so that the whole set is marked. */
function pathFromJson(json: Json): Path {
  const path: PathStep[] = [];
  for (const step of Array.isArray(json) ? json : []) {
    const value = field(step, "value");
    const key = field(value, "value");
    if (typeof value === "string") path.push(value);
    else if (typeof key === "string") path.push({ key });
    else if (key instanceof JsonNumber) path.push(Number(key.text));
    else break;
  }
  return path;
}

/** Where a path leads in a document read with no schema, which has `{value, type}` around dynamic values and arrays for sets. */
function inDocument(node: Value, path: Path): Path[] {
  const [step, ...rest] = path;
  if (step === undefined || (Array.isArray(node.data) && typeof step !== "number")) return [[]];
  const below = (first: PathStep, others: Path): Path[] => {
    const inner = child(node, first);
    return inner ? inDocument(inner, others).map((tail) => [first, ...tail]) : [];
  };
  const mayBeDynamic = node.data instanceof Map && node.data.size === 2 && node.data.has("type");
  return [...below(step, rest), ...(mayBeDynamic ? below("value", path) : [])];
}

/** Marks what a state's `sensitive_attributes` lists. */
export function markListed(value: Value, listed: readonly Json[], raw: boolean): Value {
  const paths = listed.map(pathFromJson);
  return markPaths(value, raw ? paths.flatMap((path) => inDocument(value, path)) : paths);
}

function stepToJson(step: PathStep): Json {
  const pair = (value: Json, type: string): Json =>
    new Map([
      ["value", value],
      ["type", type],
    ]);
  const value =
    typeof step === "string"
      ? step
      : typeof step === "number"
        ? pair(new JsonNumber(String(step)), "number")
        : pair(step.key, "string");
  return new Map([
    ["type", typeof step === "string" ? "get_attr" : "index"],
    ["value", value],
  ]);
}

/** A value's marks as `sensitive_attributes`. With no schema the steps inside an attribute are not known, so all of it is listed. */
export function listMarks(value: Value, raw: boolean): Json[] {
  const whole = children(value).flatMap(([name, item]) => (value.secret || hasSecret(item) ? [[name]] : []));
  return (raw || value.secret ? whole : secretSteps(value)).map((path) => path.map(stepToJson));
}
