// Installs the engines that its arguments name.
import { enginesNamed, isInstalled } from "./catalog.js";
import { installEngines } from "./install.ts";

try {
  await installEngines(enginesNamed(process.argv.slice(2)).filter((name) => !isInstalled(name)));
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
}
