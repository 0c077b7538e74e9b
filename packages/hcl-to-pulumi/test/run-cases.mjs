// Runs compiled expressions, and prints each one's JSON and secrecy, or that it failed.
import { setImmediate } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { hasSecret, reveal } from "@iac-interop/core-values";
import { stringifyJson, valueToJson } from "@iac-interop/core-values/internal";
import { fromInput } from "@iac-interop/pulumi-adapter";
import * as pulumi from "@pulumi/pulumi";

// An Output that fails ends a real program, whether or not its value is used.
let rejection;
process.on("unhandledRejection", (error) => (rejection = error));

const { cases } = await import(pathToFileURL(process.argv[2]));
const results = [];
for (const { config, run } of cases) {
  pulumi.runtime.setAllConfig(
    Object.fromEntries(config.map(({ key, value }) => [`${pulumi.getProject()}:${key}`, value])),
  );
  try {
    const value = await fromInput(run());
    await setImmediate();
    if (rejection) throw rejection;
    results.push({ json: stringifyJson(valueToJson(reveal(value))), secret: hasSecret(value) });
  } catch (error) {
    results.push({ error: error.message });
  }
  await setImmediate();
  rejection = undefined;
}
console.log(JSON.stringify(results));
