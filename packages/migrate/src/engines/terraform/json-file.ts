import { readFile } from "node:fs/promises";
import { type Json, parseJson, ValueError } from "@iac-interop/core-values";
import { refusal } from "../../text/diagnostics.ts";

/** `shown` names the file in an error, and `remedy` ends it. */
export async function readJsonFile(path: string, shown: string, remedy: string): Promise<Map<string, Json>> {
  const bytes = await readFile(path).catch(({ code }: NodeJS.ErrnoException) => {
    throw refusal("damaged-file", `${shown} ${code === "ENOENT" ? "is missing" : `cannot be read (${code})`}.`, remedy);
  });
  try {
    const json = parseJson(new TextDecoder().decode(bytes));
    if (json instanceof Map) return json;
  } catch (error) {
    if (error instanceof ValueError) throw refusal("damaged-file", `${shown} is ${error.message}.`, remedy);
    throw error;
  }
  throw refusal("damaged-file", `${shown} does not hold a JSON object.`, remedy);
}
