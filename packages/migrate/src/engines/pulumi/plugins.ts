import { existsSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import semver from "semver";

export const pulumiHome = (env: NodeJS.ProcessEnv): string => env.PULUMI_HOME || join(homedir(), ".pulumi");

/** Each installed version of a resource plugin in Pulumi's cache, the newest first. */
export function cachedPlugins(env: NodeJS.ProcessEnv, name: string): { version: string; dir: string }[] {
  const cache = join(pulumiHome(env), "plugins");
  const prefix = `resource-${name}-v`;
  return (existsSync(cache) ? readdirSync(cache, { withFileTypes: true }) : [])
    .filter((entry) => !entry.isFile() && entry.name.startsWith(prefix))
    .map((entry) => ({ version: entry.name.slice(prefix.length), dir: join(cache, entry.name) }))
    .filter(({ version, dir }) => semver.valid(version) && !existsSync(`${dir}.partial`))
    .sort((a, b) => semver.rcompare(a.version, b.version));
}
