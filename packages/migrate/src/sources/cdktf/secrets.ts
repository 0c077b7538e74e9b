import { hasSecret, type Value } from "@iac-interop/core-values";
import { equals, markSecret, stringValue } from "@iac-interop/core-values/internal";
import { type Body, evaluate, type Expression, parseExpression, rewrite, type TemplatePart } from "@iac-interop/hcl";
import type { Block, Rewriter } from "@iac-interop/hcl/internal";
import { attribute, block, bool, nameOf, range, withArguments } from "@iac-interop/hcl/internal/build";
import { snakeCase } from "@iac-interop/pulumi-cdktf/internal";
import type { EvaluatedProject } from "../../model/project.ts";
import { markKnown } from "../../secrets/known.ts";
import type { Placed } from "./rewrite.ts";

export interface Lifted {
  readonly placed: Placed[];
  /** The value of each variable that has no default, or another value than that. The secret ones are marked. */
  readonly variables: ReadonlyMap<string, Value>;
}

/** Arguments that take no variable, or no sensitive one. A secret in one of them fails `no-leaks`. */
const STATIC = [
  "source",
  "version",
  "alias",
  "provider",
  "providers",
  "depends_on",
  "for_each",
  "description",
  "lifecycle",
  "backend",
];

/** Moves each secret that is written in the configuration to a sensitive variable with no default. */
export function liftSecrets(
  placed: readonly Placed[],
  { secrets, variables: given, configuration }: EvaluatedProject,
): Lifted {
  const variables = new Map<string, Value>();
  const nameFor = new Map<string, string>();

  function variable(secret: string, label: string): Expression {
    let name = nameFor.get(secret) ?? label;
    for (let n = 2; !nameFor.has(secret) && (given.has(name) || variables.has(name)); n++) name = `${label}_${n}`;
    nameFor.set(secret, name);
    variables.set(name, markSecret(stringValue(secret)));
    return parseExpression(`var.${name}`);
  }

  function inText(text: string, label: string): TemplatePart[] {
    if (!secrets.holds(text)) return text === "" ? [] : [{ kind: "text", value: text, range }];
    // A secret that the text holds in an escaped form cannot be cut out of it, so all of the text goes.
    const secret = [...secrets.findInside(text)].find((one) => text.includes(one)) ?? text;
    const start = text.indexOf(secret);
    const [before, after] = [text.slice(0, start), text.slice(start + secret.length)].map((rest): TemplatePart[] =>
      secrets.findInside(rest).size > 0
        ? inText(rest, label)
        : rest === ""
          ? []
          : [{ kind: "text", value: rest, range }],
    );
    return [...before!, { kind: "interpolation", expression: variable(secret, label), range }, ...after!];
  }

  const lifting = (label: string): Rewriter => {
    const replace: Rewriter = (node) => {
      if (node.kind === "object") {
        const inner = (key: Expression): string =>
          key.kind === "string" && !secrets.holds(key.value) ? snakeCase(`${label}_${key.value}`) : label;
        return {
          ...node,
          items: node.items.map((item) => ({ ...item, value: rewrite(item.value, lifting(inner(item.key))) })),
        };
      }
      if (node.kind === "string" && secrets.holds(node.value)) {
        const parts = inText(node.value, label);
        return { kind: "template", parts, heredoc: false, passthrough: parts.length === 1, range };
      }
      if (node.kind !== "template") return undefined;
      const parts = node.parts.flatMap((part) => {
        if (part.kind === "text") return secrets.findInside(part.value).size > 0 ? inText(part.value, label) : part;
        return part.kind === "interpolation" ? { ...part, expression: rewrite(part.expression, replace) } : part;
      });
      return { ...node, parts };
    };
    return replace;
  };

  function inBody(old: Body, owner: string, fixed: readonly string[]): Body {
    const items = old.items.map((item) => {
      if (fixed.includes(nameOf(item))) return item;
      if (item.kind === "block")
        return { ...item, body: inBody(item.body, owner, item.type === "dynamic" ? ["for_each"] : []) };
      return { ...item, value: rewrite(item.value, lifting(snakeCase(`${owner}_${item.name}`))) };
    });
    return { ...old, items };
  }

  function declared(old: Block): Block {
    const name = old.labels[0]!;
    const value = markKnown(given.get(name)!, secrets);
    const { defaultExpression, default: fallback } = configuration.root.variables.get(name)!;
    const hidesDefault = defaultExpression !== undefined && hasSecret(markKnown(evaluate(defaultExpression), secrets));
    if (hasSecret(value) && !value.isNull) {
      variables.set(name, markSecret(value));
      return withArguments(old, { default: undefined, sensitive: bool(true) });
    }
    if (hidesDefault || !fallback || !equals(fallback, value)) variables.set(name, value);
    return hidesDefault ? withArguments(old, { default: undefined }) : old;
  }

  const lifted = placed.map(({ block: old, ...rest }): Placed => {
    if (old.type === "terraform") return { ...rest, block: old };
    if (old.type === "variable") return { ...rest, block: declared(old) };
    const isResource = old.type === "resource";
    const fixed =
      old.type === "locals" ? [] : isResource ? ["provider", "depends_on", "for_each", "lifecycle"] : STATIC;
    return { ...rest, block: { ...old, body: inBody(old.body, old.labels.at(-1) ?? "", fixed) } };
  });
  const added = Array.from(nameFor.values(), (name) => ({
    block: block(
      "variable",
      [name],
      [attribute("type", parseExpression("string")), attribute("sensitive", bool(true))],
    ),
    file: "variables.tf",
    was: "",
  }));
  return { placed: [...lifted, ...added], variables };
}
