import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join, resolve, sep } from "node:path";
import { refusal } from "../../text/diagnostics.ts";
import { pulumiHome } from "./plugins.ts";

/** Where the state goes when the user has no Pulumi login. */
export const LOCAL_STATE = ".pulumi-state";

export interface Backend {
  /** `Pulumi.yaml` records it. Without one, the user's login or environment chooses. */
  readonly url?: string;
  readonly inProject: boolean;
  /** The projects of an app share one, in the folder above them, so that they can refer to each other. */
  readonly shared?: boolean;
}

/** The backend that Pulumi uses when it is told of none. */
async function loggedInTo(env: NodeJS.ProcessEnv): Promise<string | undefined> {
  if (env.PULUMI_BACKEND_URL) return env.PULUMI_BACKEND_URL;
  const home = env.PULUMI_CREDENTIALS_PATH || pulumiHome(env);
  return /"current"\s*:\s*"([^"]+)/.exec(await readFile(join(home, "credentials.json"), "utf8").catch(() => ""))?.[1];
}

/** The folder that holds the state, if the backend is one of local files. `project` is where Pulumi runs. */
export async function backendFolder(
  backend: Backend,
  env: NodeJS.ProcessEnv,
  project: string,
): Promise<string | undefined> {
  const path = /^file:\/\/([^?]*)/.exec(backend.url ?? (await loggedInTo(env)) ?? "")?.[1];
  return path && resolve(project, path.replace(/^~/, homedir));
}

const HAS_PASSWORD = /^[^/]*\/\/[^/@]*:[^/@]*@|[?&]password=/;

export async function chooseBackend(flag: string | undefined, env: NodeJS.ProcessEnv): Promise<Backend> {
  if (flag === undefined) {
    // A relative path, so that the project can be moved.
    const url = `file://./${LOCAL_STATE}`;
    const current = await loggedInTo(env);
    if (!current && !env.PULUMI_ACCESS_TOKEN) return { url, inProject: true };
    return current && !HAS_PASSWORD.test(current) ? { url: current, inProject: false } : { inProject: false };
  }
  if (!/^[a-z][a-z\d+.-]*:\/\//.test(flag))
    throw refusal("invalid-flag", "--backend takes a URL.", "Write it as s3://bucket/path or file:///var/pulumi.");
  if (HAS_PASSWORD.test(flag)) {
    throw refusal(
      "invalid-flag",
      "--backend is written to Pulumi.yaml, and this URL holds a password.",
      "Set PULUMI_BACKEND_URL instead.",
    );
  }
  // Pulumi would start a relative path from the new project, and the user means this folder.
  const relative = /^file:\/\/([^/~].*)/.exec(flag)?.[1];
  const url = relative === undefined ? flag : `file://${resolve(relative).replaceAll(sep, "/")}`;
  return { url, inProject: false };
}

/** The backend for projects that stand side by side. A local state goes in the folder above them. */
export function sharedBackend(backend: Backend): Backend {
  const url = `file://../${LOCAL_STATE}`;
  return backend.inProject ? { url, inProject: true, shared: true } : backend;
}
