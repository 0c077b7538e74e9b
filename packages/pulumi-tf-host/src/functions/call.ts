import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { redactText } from "@iac-interop/core-resources/internal";
import { hasSecret, isKnown, reveal, unknown, ValueError, type Value } from "@iac-interop/core-values";
import { dynamicType, markSecret, walk } from "@iac-interop/core-values/internal";
import type * as bridge from "@iac-interop/tf-bridge";
import type * as synckit from "synckit";

export interface Question {
  readonly source: string;
  readonly projectDir: string;
  readonly name: string;
  readonly args: readonly Uint8Array[];
}
export type Answer = { readonly result: Uint8Array } | { readonly failure: string };

// Few programs call a provider's function, and the others should not load these.
const require = createRequire(import.meta.url);
let ask: ((question: Question) => Answer) | undefined;

/**
 * Calls a function of a provider that a project's lock file names. An expression cannot wait, so the provider runs in
 * a worker thread, and this one blocks until it answers.
 */
export function callProviderFunction(source: string, projectDir: string, name: string, args: readonly Value[]): Value {
  const secret = args.some(hasSecret);
  if (!args.every(isKnown)) return markSecret(unknown(), secret);
  const { decodeMsgpack, encodeMsgpack } = require("@iac-interop/tf-bridge") as typeof bridge;
  ask ??= (require("synckit") as typeof synckit).createSyncFn(
    fileURLToPath(new URL("../../dist/functions/worker.js", import.meta.url)),
  );
  const answer = ask({ source, projectDir, name, args: args.map((arg) => encodeMsgpack(reveal(arg), dynamicType)) });
  if ("result" in answer) return markSecret(decodeMsgpack(answer.result, dynamicType), secret);

  // A provider may quote an argument, and a program cannot tell here which were secret.
  const texts: string[] = [];
  for (const arg of args) walk(arg, ({ data }) => void (typeof data === "string" && texts.push(data)));
  throw new ValueError("type", `${name}(): ${redactText(answer.failure, texts)}`);
}
