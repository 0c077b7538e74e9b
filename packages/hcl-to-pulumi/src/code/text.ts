// Users' text, as TypeScript that keeps it text.

const IDENTIFIER = /^[A-Za-z_$][\w$]*$/;
export const isIdentifier = (name: string): boolean => IDENTIFIER.test(name);

const unicodeEscape = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** Characters that an editor hides, reorders or takes for a line's end. */
const INVISIBLE = /[\x7f-\xa0\xad\u200b-\u200f\u2028-\u202e\u2060-\u2069\ufeff]/g;

export function quote(text: string): string {
  return JSON.stringify(text).replace(INVISIBLE, unicodeEscape);
}

/** Text between the backticks of a template literal. With `lines`, line feeds stay as they are. */
export function templateText(text: string, lines: boolean): string {
  const escape = (line: string): string =>
    quote(line)
      .slice(1, -1)
      .replace(/\\(.)|`|\$(?=\{)/g, (match, escaped) => (escaped === '"' ? '"' : escaped ? match : `\\${match}`));
  // Declarations are later found by how a line starts, which a line of text must not imitate.
  const line = (each: string): string => escape(each).replace(/^c(?=onst )/, "\\x63");
  return lines ? text.split("\n").map(line).join("\n") : escape(text);
}

/** A name in a type or an export. */
export const propertyName = (name: string): string => (isIdentifier(name) ? name : quote(name));

/** `key: value` in an object literal, where a bare `__proto__` would set the prototype. */
export function property(key: string, value: string): string {
  if (key === "__proto__") return `["__proto__"]: ${value}`;
  return key === value && isIdentifier(key) && !["null", "true", "false"].includes(key)
    ? key
    : `${propertyName(key)}: ${value}`;
}

/** `.name` or `["name"]`, to follow a receiver. */
export function memberText(key: string | number, optional = false): string {
  if (typeof key === "string" && isIdentifier(key)) return `${optional ? "?" : ""}.${key}`;
  return `${optional ? "?." : ""}[${typeof key === "number" ? key : quote(key)}]`;
}

/** Whether code uses a name. It can be fooled by a string into saying yes, which costs an unused import or parameter. */
export function mentions(code: string, name: string): boolean {
  for (let at = code.indexOf(name); at >= 0; at = code.indexOf(name, at + 1)) {
    const [before, after] = [code.slice(Math.max(0, at - 2), at), code.charAt(at + name.length)];
    if (!/([\w$"]|[^.]\.)$/.test(before) && !/[\w$"]/.test(after)) return true;
  }
  return false;
}

/** An arrow function, without the trailing parameters that its body does not use. */
export function arrow(parameters: readonly string[], body: string): string {
  const count = parameters.findLastIndex((name) => name.startsWith("[") || mentions(body, name)) + 1;
  const kept = parameters
    .slice(0, count)
    .map((name, i) => (i > 0 || name.startsWith("[") || mentions(body, name) ? name : "_"));
  return `(${kept.join(", ")}) => ${body.startsWith("{\n\n") ? body : `(${body})`}`;
}

/** The body of an arrow function that runs statements before it gives a value. */
export function withStatements(statements: readonly string[], result: string): string {
  return statements.length === 0 ? result : `{\n\n${statements.join("\n")}\nreturn ${result};\n}`;
}
