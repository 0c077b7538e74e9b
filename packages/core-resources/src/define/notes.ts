import { reveal } from "@iac-interop/core-values";
import { stringifyJson, valueToJson } from "@iac-interop/core-values/internal";
import { holdsSecret } from "./schema.ts";
import type { Field } from "./shape.ts";

/** A field's description, and then a sentence for each rule that its user should know, for generated documentation. */
export function fieldNotes(field: Field): string {
  const { description, defaultValue, rules } = field.builder;
  const sentences = [
    description,
    rules.choices && `It is one of ${rules.choices.map((choice) => `\`${choice}\``).join(", ")}.`,
    defaultValue && !holdsSecret(field) && `The default is \`${stringifyJson(valueToJson(reveal(defaultValue)))}\`.`,
    rules.computed && "If it is not set, the server chooses it.",
    rules.replaceWhen &&
      (rules.replaceWhen.length === 0 ? "A change replaces the resource." : "Some changes replace the resource."),
    rules.writeOnly && "It is write-only, so no state holds it, and a change of it alone is not seen.",
  ];
  return sentences.filter(Boolean).join(" ");
}
