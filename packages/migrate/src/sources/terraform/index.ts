import { basename } from "node:path";
import { deploymentOf, refuseDeposed } from "../../engines/terraform/deployment.ts";
import { placeOfState } from "../../engines/terraform/place.ts";
import { evaluateProject, loadProject, openWith, readOptions } from "../../engines/terraform/read.ts";
import { encryptionText, remoteStatesOf, withRemoteSecrets } from "../../engines/terraform/remote-secrets.ts";
import { placeOf, stateStoreOf } from "../../engines/terraform/store.ts";
import { readUndeployed } from "../../engines/terraform/undeployed.ts";
import { varFiles } from "../../engines/terraform/variables.ts";
import type { Source } from "../../model/ports.ts";
import { isSetting } from "../../run/files.ts";
import { terraformSourceGuide } from "./guide.ts";
import { inspectTerraform } from "./inspect.ts";

/** Whether a `--backend-config` is a file or a switch. The settings that say where the state is are recorded apart. */
const isHarmless = (setting: string): boolean => !isSetting(setting) || /^\w+=(true|false)$/.test(setting);

/** A root module with one workspace, read through the Terraform or OpenTofu that its lock file names. */
export const terraformSource: Source = {
  title: "a Terraform project",
  detect: async () => true,
  inspect: inspectTerraform,
  readCode: readUndeployed,
  openStates: async (run, dir, request) =>
    new Map([["", stateStoreOf(run, await openWith(run, dir, readOptions(request, "")))]]),
  read: {
    async configuration(run, dir, request) {
      const loaded = await loadProject(run, dir, readOptions(request, ""));
      const project = evaluateProject(run, { ...loaded, snapshot: await withRemoteSecrets(run, loaded) });
      const { engine, workspace, notes } = project;
      if (!request.recorded) refuseDeposed(project.snapshot, `${engine.name} apply`);
      const { backend } = loaded.project;
      const deployment = deploymentOf(project);
      return {
        dir,
        selection: {
          workspace,
          state: request.state,
          varFiles: varFiles(loaded.options),
          backendConfig: request.backendConfig?.filter(isHarmless),
        },
        roots: [
          {
            folder: "",
            name: basename(dir),
            engine: engine.name,
            code: { project },
            deployment,
            backend: placeOf(backend),
            links: new Map(),
            place: placeOfState(backend?.type ?? "local", backend?.config ?? {}, workspace, dir),
            remoteStates: remoteStatesOf(project),
            encryption: encryptionText(project.configuration.root, project.variables),
            notes,
          },
        ],
        guide: (report) => terraformSourceGuide(report),
      };
    },
  },
};
