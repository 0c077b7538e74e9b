import { join } from "node:path";
import { homeOf } from "./cli-config.ts";
import { readOptional } from "./optional-file.ts";

/** The `Authorization` header that the user's `.netrc` has for a URL. Terraform sends it with the request for an archive. */
export async function netrcAuthorization(url: URL, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  const text = await readOptional(env.NETRC || join(homeOf(env), process.platform === "win32" ? "_netrc" : ".netrc"));
  const entries = (text ?? "").replace(/^\s*#.*/gm, "").split(/(?:^|\s)(?=machine\s|default\s)/);
  const field = (entry: string, name: string): string =>
    new RegExp(`(?:^|\\s)${name}\\s+(\\S+)`).exec(entry)?.[1] ?? "";
  const entry =
    entries.find((each) => [url.host, url.hostname].includes(field(each, "machine"))) ??
    entries.find((each) => each.startsWith("default"));
  return entry && `Basic ${Buffer.from(`${field(entry, "login")}:${field(entry, "password")}`).toString("base64")}`;
}
