import type { Provider } from "@iac-interop/core-resources";
import { convert, ValueError } from "@iac-interop/core-values";
import { dynamicType } from "@iac-interop/core-values/internal";
import { decodeMsgpack, encodeMsgpack } from "@iac-interop/tf-bridge";
import { runAsWorker } from "synckit";
import { openProvider } from "../plugin/binaries.ts";
import type { Answer, Question } from "./call.ts";

// Each provider's own guard ends it when the program does.
const providers = new Map<string, Promise<Provider>>();

runAsWorker(async ({ source, projectDir, name, args }: Question): Promise<Answer> => {
  const key = JSON.stringify([source, projectDir]);
  if (!providers.has(key)) providers.set(key, openProvider(source, projectDir));
  const provider = await providers.get(key)!;
  const signature = (await provider.schemas()).functions.get(name);
  if (!signature) throw new Error(`The provider ${source} has no function named ${name}.`);
  try {
    const values = args.map((bytes, i) =>
      convert(decodeMsgpack(bytes, dynamicType), (signature.parameters[i] ?? signature.variadic)?.type ?? dynamicType),
    );
    const { value, diagnostics } = await provider.callFunction(name, values);
    const failure = diagnostics.find(({ severity }) => severity === "error");
    return failure ? { failure: failure.summary } : { result: encodeMsgpack(value, dynamicType) };
  } catch (error) {
    if (error instanceof ValueError) return { failure: error.message };
    throw error;
  }
});
