// The `timeouts` block, in which a resource's user limits its handlers.
import { type Builder, t, type Value } from "@iac-interop/core-values";
import { withRules } from "@iac-interop/core-values/internal";
import { member } from "../rules/shape.ts";
import type { Field } from "./shape.ts";

export type TimedHandler = "create" | "read" | "update" | "delete";

const UNIT_MS = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };
const PART = /(\d+(?:\.\d+)?)(ms|s|m|h)/g;

/** The milliseconds in a duration such as `1h30m`. Undefined if it is not one. */
function milliseconds(text: string): number | undefined {
  if (text.replace(PART, "") !== "") return undefined;
  const parts = Array.from(text.matchAll(PART), ([, count, unit]) => Number(count) * UNIT_MS[unit as "s"]);
  return parts.reduce((sum, part) => sum + part, 0) || undefined;
}

/** An input in which users set time limits for these handlers. A change of it calls no handler. */
export function timeouts<const H extends TimedHandler>(
  ...handlers: H[]
): Builder<Record<H, string | null>, Partial<Record<H, string | null>>, "optional"> {
  const limit = (handler: H): Builder =>
    t
      .string()
      .validate((text) => !milliseconds(text) && "it must be a duration such as 30s, 10m or 1h30m")
      .describe(`How long a ${handler} may take, such as 30s, 10m or 1h30m.`)
      .optional();
  const fields = Object.fromEntries(handlers.map((handler) => [handler, limit(handler)]));
  return withRules(t.block(fields).optional(), { timeouts: true }) as ReturnType<typeof timeouts<H>>;
}

/** The limit that the user has set for a handler in this object, in milliseconds. */
export function userTimeout(object: Value, inputs: readonly Field[], handler: TimedHandler): number | undefined {
  const field = inputs.find(({ builder }) => builder.rules.timeouts);
  const text = field && member(member(object, field.terraform), handler).data;
  return typeof text === "string" ? milliseconds(text) : undefined;
}
