// A workspace of HCP Terraform or Terraform Enterprise holds variables that only its remote runs get.
import { z } from "zod";
import { readCliConfig } from "../install/cli-config.ts";
import { TerraformError } from "./engine.ts";
import type { ProjectOptions, TerraformProject } from "./project.ts";

export interface WorkspaceVariable {
  readonly name: string;
  /** The API does not give a sensitive variable's value. */
  readonly value: string | undefined;
  /** Whether the value is an HCL expression, and not a plain string. */
  readonly isHcl: boolean;
}

const settings = z.object({
  hostname: z.string().nullish(),
  organization: z.string().nullish(),
  token: z.string().nullish(),
  workspaces: z.object({ name: z.string().nullish(), prefix: z.string().nullish() }).nullish(),
});
const workspaceAnswer = z.object({
  data: z.object({ id: z.string(), attributes: z.object({ "execution-mode": z.string().nullish() }) }),
});
const variable = z.object({
  key: z.string(),
  value: z.string().nullish(),
  category: z.string(),
  hcl: z.boolean().nullish(),
  sensitive: z.boolean().nullish(),
});
const variablesAnswer = z.object({
  data: z.array(z.object({ attributes: variable })),
  meta: z.object({ pagination: z.object({ "next-page": z.number().nullish() }) }).nullish(),
});

/** The Terraform variables that a remote run of the project's workspace would get. Other backends have none. */
export async function readWorkspaceVariables(
  { backend, workspace }: Pick<TerraformProject, "backend" | "workspace">,
  { env = process.env, signal }: Pick<ProjectOptions, "env" | "signal"> = {},
): Promise<WorkspaceVariable[]> {
  if (backend?.type !== "cloud" && backend?.type !== "remote") return [];
  const { hostname, organization, token, workspaces } = settings.parse(backend.config);
  const host = hostname || env.TF_CLOUD_HOSTNAME || "app.terraform.io";
  const name = workspaces?.name || (workspaces?.prefix ?? "") + workspace;
  const config = await readCliConfig("", env);
  const { openHttp } = await import("../install/http.ts");
  const http = openHttp({ tokenOf: async (host) => token || config.tokenOf(host) }, env, signal);
  try {
    const discovery = async (): Promise<URL> => {
      const found = await http.json(new URL(`https://${host}/.well-known/terraform.json`), host);
      return new URL(z.object({ "tfe.v2": z.string() }).parse(found?.document)["tfe.v2"], found!.url);
    };
    const base = config.serviceOf(host, "tfe.v2") ?? (await discovery()).href;
    const get = async (path: string): Promise<unknown> =>
      (await http.json(new URL(base.replace(/\/?$/, "/") + path), host))?.document;
    const owner = encodeURIComponent(organization || env.TF_CLOUD_ORGANIZATION || "");
    const { id, attributes } = workspaceAnswer.parse(
      await get(`organizations/${owner}/workspaces/${encodeURIComponent(name)}`),
    ).data;
    if (attributes["execution-mode"] === "local") return [];

    const all: z.infer<typeof variable>[] = [];
    for (let page: number | null | undefined = 1; page;) {
      // Only newer servers list the variables of variable sets too.
      const query = `?page%5Bnumber%5D=${page}`;
      const answer = variablesAnswer.parse(
        (await get(`workspaces/${id}/all-vars${query}`)) ?? (await get(`workspaces/${id}/vars${query}`)),
      );
      all.push(...answer.data.map((each) => each.attributes));
      page = answer.meta?.pagination["next-page"];
    }
    // A Terraform variable wins over an environment variable that sets the same.
    const fromEnv = all.filter(({ category, key }) => category === "env" && key.startsWith("TF_VAR_"));
    return [...fromEnv, ...all.filter(({ category }) => category === "terraform")].map(
      ({ key, value, category, hcl, sensitive }) => ({
        name: category === "env" ? key.slice("TF_VAR_".length) : key,
        value: sensitive ? undefined : (value ?? ""),
        isHcl: Boolean(hcl),
      }),
    );
  } catch (error) {
    signal?.throwIfAborted();
    const reason = error instanceof z.ZodError ? "its answer had an unknown form" : (error as Error).message;
    throw new TerraformError(
      `The variables of the workspace ${name} could not be read from ${host}: ${reason}. Check that your token may read them.`,
    );
  } finally {
    await http.close();
  }
}
