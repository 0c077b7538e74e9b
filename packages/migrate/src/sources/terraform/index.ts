import { basename } from "node:path";
import { deploymentOf, refuseDeposed } from "../../engines/terraform/deployment.ts";
import { evaluateProject, loadProject } from "../../engines/terraform/read.ts";
import { withRemoteSecrets } from "../../engines/terraform/remote-secrets.ts";
import { varFiles } from "../../engines/terraform/variables.ts";
import type { Source } from "../../model/ports.ts";
import { terraformSourceGuide } from "./guide.ts";
import { inspectTerraform } from "./inspect.ts";

/** A root module with one workspace, read through the Terraform or OpenTofu that its lock file names. */
export const terraformSource: Source = {
  title: "a Terraform project",
  detect: async () => true,
  inspect: inspectTerraform,
  read: {
    async configuration(run, dir, request) {
      const loaded = await loadProject(run, dir, { ...request, recorded: request.recorded?.get("")!.variables });
      const project = evaluateProject(run, { ...loaded, snapshot: await withRemoteSecrets(run, dir, loaded.snapshot) });
      const { engine, workspace, notes } = project;
      if (!request.recorded) refuseDeposed(project.snapshot, `${engine.name} apply`);
      const deployment = deploymentOf(project);
      return {
        dir,
        selection: { workspace, state: request.state, varFiles: varFiles(request) },
        roots: [
          {
            folder: "",
            name: basename(dir),
            engine: engine.name,
            code: { project },
            deployment,
            links: new Map(),
            notes,
          },
        ],
        guide: (report) => terraformSourceGuide(report, deployment),
      };
    },
  },
};
