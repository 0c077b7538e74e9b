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
import { ANY_TEXT, inNormalForm } from "./normal-form.ts";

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
  const given = parts.map((part) => compilePart(scope, part, lines));
  if (given.length === 1) return need(scope, given[0]!, "string");
  const partsOf = (all: readonly Code[]): (string | Expr)[] =>
    all.map((code) => (code.literal === undefined || code.literal === null ? code.node : String(code.literal)));
  // The tag converts each hole itself.
  if (given.some((code) => code.shape.timing !== "now") && !scope.guard) {
    const tag = js.member(js.TF, "interpolate");
    const holes = given.map((code) => (typeof code.literal === "number" ? need(scope, code, "string") : code));
    return { node: { kind: "template", tag, parts: partsOf(holes), lines }, shape: timed(STRING, "output") };
  }
  const printsAlike = ({ shape }: Code): boolean => isInteger(shape) || (shape.kind === "bool" && !shape.nullable);
  const codes = given.map((code) => (printsAlike(code) ? code : need(scope, code, "string")));
  if (codes.every((code) => code.literal !== undefined)) return stringCode(partsOf(codes).join("").normalize("NFC"));
  return lift(scope, codes, (...plain) => ({
    node: inNormalForm(js.template(partsOf(plain), lines), plain),
    shape: STRING,
    total: plain.every((code) => code.total),
  }));
}

function compilePart(scope: Scope, part: TemplatePart, lines: boolean): Code {
  switch (part.kind) {
    case "text":
      return compileText(scope, part.value);
    case "interpolation":
      return compileData(scope, part.expression);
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
      const last = part.body.at(-1);
      const end = last?.kind === "text" ? stringCode(last.value) : ANY_TEXT;
      return { node: inNormalForm(js.method(texts, "join", js.literal("")), [end, ANY_TEXT]), shape: STRING };
    }
  }
}
