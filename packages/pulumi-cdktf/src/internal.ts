// For this project's own packages. Any release may change these names. Nothing here loads Pulumi's SDK.
export { at, entriesAt, itemsAt, textAt } from "./json.ts";
export { INSTALLED_MODULES, keepModules } from "./modules.ts";
export { chooseNames, isCrossStackOutput, type Name, type Names, snakeCase } from "./names.ts";
export { APP_FILE, STACK_FILE, synthVariables } from "./synth.ts";
