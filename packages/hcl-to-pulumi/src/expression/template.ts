import type { TemplatePart } from "@iac-interop/hcl";
import type { StringLiteral, Template } from "@iac-interop/hcl/internal";
import { operand, type Code } from "../code/code.ts";
import { templateText } from "../code/text.ts";
import type { Scope } from "../scope.ts";
import { holdsOutputs, isInteger, STRING, timed } from "../shape/shape.ts";
import { chooseBy } from "./conditional.ts";
import { need, stringCode } from "./conversion.ts";
import { compile, compileData } from "./expression.ts";
import { lift, strictCall } from "./late.ts";
import { compileText } from "./literal.ts";
import { mapOver } from "./loop.ts";

export function compileString(scope: Scope, { value, heredoc }: StringLiteral): Code {
  const code = compileText(scope, value);
  return heredoc && typeof code.literal === "string"
    ? { ...code, text: `\`${templateText(code.literal, true)}\`` }
    : code;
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
  if (codes.every((code) => code.literal !== undefined))
    return stringCode(
      codes
        .map((code) => String(code.literal))
        .join("")
        .normalize("NFC"),
    );
  if (codes.every((code) => code.shape.timing === "now") || scope.guard) {
    return lift(scope, codes, (...plain) => ({
      text: literal(plain, lines),
      shape: STRING,
      total: plain.every((code) => code.total),
    }));
  }
  return { text: `tf.interpolate${literal(codes, lines)}`, shape: timed(STRING, "output") };
}

function literal(codes: readonly Code[], lines: boolean): string {
  let [text, pending] = ["", ""];
  for (const code of codes) {
    // Neighbouring texts are escaped as one, since a `$` and a `{` could meet.
    if (code.literal !== undefined) pending += String(code.literal);
    else [text, pending] = [`${text}${templateText(pending, lines)}\${${code.text}}`, ""];
  }
  return `\`${text}${templateText(pending, lines)}\``;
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
    case "if":
      return chooseBy(scope, part.condition, (inner, holds) =>
        compileParts(inner, holds ? part.whenTrue : part.whenFalse, lines),
      );
    case "for": {
      const texts = mapOver(scope, compile(scope, part.collection), part, (inner) => ({
        value: compileParts(inner, part.body, lines),
      }));
      if (holdsOutputs(texts.shape)) return strictCall("join", [stringCode(""), texts], STRING);
      return { text: `${operand(texts)}.join("")`, shape: STRING };
    }
  }
}
