// Runs compiled expressions, and prints each one's JSON and secrecy, or that it failed.
import { pathToFileURL } from "node:url";
import { hasSecret, reveal, stringifyJson, valueToJson } from "@iac-interop/core-values";
import { fromInput } from "@iac-interop/pulumi-adapter";
import * as pulumi from "@pulumi/pulumi";

// An Output that fails rejects several promises of the SDK's own.
process.on("unhandledRejection", () => {});

const { cases } = await import(pathToFileURL(process.argv[2]));
const results = [];
for (const { config, run } of cases) {
  pulumi.runtime.setAllConfig(
    Object.fromEntries(config.map(({ key, value }) => [`${pulumi.getProject()}:${key}`, value])),
  );
  try {
    const value = await fromInput(run());
    results.push({ json: stringifyJson(valueToJson(reveal(value))), secret: hasSecret(value) });
  } catch (error) {
    results.push({ error: error.message });
  }
}
console.log(JSON.stringify(results));
