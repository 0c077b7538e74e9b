import type { TemplatePart } from "@iac-interop/hcl";
import type { StringLiteral, Template } from "@iac-interop/hcl/internal";
import * as js from "../../tree/build.ts";
import type { Expr } from "../../tree/nodes.ts";
import type { Code } from "../code.ts";
import type { Scope } from "../scope.ts";
import { holdsOutputs, isInteger, STRING, timed } from "../shape/shape.ts";
import { chooseBy } from "./conditional.ts";
import { need, stringCode } from "./conversion.ts";
import { compile, compileData } from "./expression.ts";
import { lift, strictCall } from "./late.ts";
import { compileText } from "./literal.ts";
import { mapOver } from "./loop.ts";
import { secretIfSkipped } from "./marks.ts";

export function compileString(scope: Scope, { value, heredoc }: StringLiteral): Code {
  const code = compileText(scope, value);
  return heredoc && typeof code.literal === "string" ? { ...code, node: js.template([code.literal], true) } : code;
}

export function compileTemplate(scope: Scope, { parts, passthrough, heredoc }: Template): Code {
  const [first] = parts;
  if (passthrough && first?.kind === "interpolation") return compile(scope, first.expression);
  // Text around a secret's parts is how they are put together, and is no secret itself.
  return compileParts({ ...scope, secret: false }, parts, heredoc);
}

function compileParts(scope: Scope, parts: readonly TemplatePart[], lines: boolean): Code {
  const codes = parts.map((part) => compilePart(scope, part, lines));
  if (codes.length === 1) return need(scope, codes[0]!, "string");
  const partsOf = (all: readonly Code[]): (string | Expr)[] =>
    all.map((code) => (code.literal === undefined ? code.node : String(code.literal)));
  if (codes.every((code) => code.literal !== undefined)) return stringCode(partsOf(codes).join("").normalize("NFC"));
  if (codes.every((code) => code.shape.timing === "now") || scope.guard) {
    return lift(scope, codes, (...plain) => ({
      node: js.template(partsOf(plain), lines),
      shape: STRING,
      total: plain.every((code) => code.total),
    }));
  }
  const tag = js.member(js.TF, "interpolate");
  return { node: { kind: "template", tag, parts: partsOf(codes), lines }, shape: timed(STRING, "output") };
}

function compilePart(scope: Scope, part: TemplatePart, lines: boolean): Code {
  switch (part.kind) {
    case "text":
      return compileText(scope, part.value);
    case "interpolation": {
      const code = compileData(scope, part.expression);
      const printsAlike = isInteger(code.shape) || (code.shape.kind === "bool" && !code.shape.nullable);
      return printsAlike ? code : need(scope, code, "string");
    }
    case "if": {
      const chosen = chooseBy(scope, part.condition, (inner, holds) =>
        compileParts(inner, holds ? part.whenTrue : part.whenFalse, lines),
      );
      return secretIfSkipped(scope, chosen, part.condition, [...part.whenTrue, ...part.whenFalse]);
    }
    case "for": {
      const texts = mapOver(scope, compile(scope, part.collection), part, (inner) => ({
        value: compileParts(inner, part.body, lines),
      }));
      if (holdsOutputs(texts.shape)) return strictCall("join", [stringCode(""), texts], STRING);
      return { node: js.method(texts, "join", js.literal("")), shape: STRING };
    }
  }
}
