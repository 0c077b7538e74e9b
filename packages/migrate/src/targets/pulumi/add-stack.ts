import { existsSync } from "node:fs";
import { type Backend, chooseBackend } from "../../engines/pulumi/backend.ts";
import { readProject } from "../../engines/pulumi/project.ts";
import { MANIFEST_FILE, type TargetRecord } from "../../model/manifest.ts";
import type { MigrateOptions } from "../../model/options.ts";
import type { Run } from "../../model/ports.ts";
import { refusal } from "../../text/diagnostics.ts";
import { nameStack, type StackId } from "./names.ts";

/** The name and the backend for one more stack of a project. It refuses the flags that only a new project can heed. */
export async function stackToAdd(
  run: Run,
  dir: string,
  options: MigrateOptions,
  { owner, plugins = {} }: Pick<TargetRecord, "owner" | "plugins">,
): Promise<{ named: Omit<StackId, "runners">; backend: Backend }> {
  const project = await readProject(dir);
  if (!project) throw refusal("project-missing", `${dir} has a ${MANIFEST_FILE} and no Pulumi.yaml.`, "Restore it.");
  const { stack = "dev", providers, mappings = [] } = options;
  const named = nameStack(project.name, owner && !stack.includes("/") ? `${owner}/${project.name}/${stack}` : stack);
  const mode =
    ["official", "bridge"].find((kind) => Object.values(plugins).some((each) => each.kind === kind)) ?? "hosted";
  const conflicts = [
    options.backend !== undefined &&
      (await chooseBackend(options.backend, run.env)).url !== project.backend &&
      "--backend",
    providers !== undefined && providers !== mode && "--providers",
    mappings.length > 0 && mode !== "official" && "--mapping",
    stack.split("/").length === 3 && named.project !== project.name && "the project in --stack",
  ].filter(Boolean);
  if (conflicts.length > 0)
    throw refusal(
      "unfit-flag",
      `${dir} is a migrated project, and ${conflicts.join(" and ")} would change it for all its stacks.`,
      "Leave that out.",
    );
  const file = project.configFile(stack);
  if (existsSync(file))
    throw refusal(
      "stack-exists",
      `${dir} is not empty, and already has the stack ${named.stack}.`,
      `Name another with --stack. If that stack was rolled back, delete ${file}.`,
    );
  // Other stacks share the state's folder, so the new one is locked and removed as in any other backend.
  return {
    named: { ...named, project: project.name },
    backend: { ...(project.backend && { url: project.backend }), inProject: false },
  };
}
