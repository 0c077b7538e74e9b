import { installEngines } from "./install.ts";

try {
  await installEngines();
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
}
