// Which engines a test file may use. Plain JavaScript, like `catalog.js`.
import { readFileSync } from "node:fs";
import { enginesNamed } from "./catalog.js";

/** These install in seconds, so every test that runs an engine has them. */
const CHEAP = ["opentofu", "terraform", "random", "tls", "time", "local", "null", "archive", "restapi", "older-random"];

/**
 * A unit test has no engine. Any other has the cheap ones, and those in its line `// Engines: pulumi, aws`.
 * @type {(file: string) => import("./catalog.js").EngineName[]}
 */
export function enginesOf(file) {
  if (!/\.(engine|e2e)\.test\.ts$/.test(file)) return [];
  const more = /^\/\/ Engines: (.*)$/m.exec(readFileSync(file, "utf8"))?.[1]?.trim().split(/,\s*/);
  return enginesNamed([...CHEAP, ...(more ?? [])]);
}
