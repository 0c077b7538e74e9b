import { evaluateConfiguration, loadConfiguration, nodeFileSystem as fs, resolveVariables } from "../src/index.ts";

const registry = "registry.opentofu.org";

export function evaluateIn(dir: string, options) {
  const configuration = loadConfiguration({ fs, dir });
  const variables = resolveVariables(configuration.root, { fs, dir });
  return evaluateConfiguration({
    configuration,
    variables,
    workspace: "default",
    dir,
    fs,
    registry,
    state: () => undefined,
    ...options,
  });
}
