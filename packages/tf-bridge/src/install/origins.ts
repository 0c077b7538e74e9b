import { createReadStream, existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { z } from "zod";
import type { CliConfig, Method } from "./cli-config.ts";
import { PLATFORM } from "./find-provider.ts";
import { shown, type Http } from "./http.ts";
import { impliedMirrors } from "./search-path.ts";

/** One release of a provider for this platform. */
export interface Offer {
  /** Its zip archive, or the folder that has it unpacked. */
  readonly contents: (() => Promise<Readable>) | string;
  /** The hashes that the origin states for it. */
  readonly hashes: readonly string[];
  /** Those that it states for the other platforms. */
  otherHashes(): Promise<string[]>;
}

/** A place that has releases of one provider: its registry, or a mirror. */
export interface Origin {
  readonly name: string;
  versions(): Promise<string[]>;
  offer(version: string): Promise<Offer | undefined>;
}

const folder = (url: string, base?: string): URL => new URL(url.replace(/\/?$/, "/"), base);

async function ask<T>(
  http: Http,
  url: URL,
  host: string,
  form: z.ZodType<T>,
): Promise<(T & { at: string }) | undefined> {
  const answer = await http.json(url, host);
  if (!answer) return undefined;
  const { data } = form.safeParse(answer.document);
  if (!data) throw new Error(`${shown(url)} gave an answer of another form than Terraform's protocol has`);
  return { ...data, at: answer.url };
}

const discovery = z.object({ "providers.v1": z.string().optional() });
const platforms = z.array(z.object({ os: z.string().regex(/^\w+$/), arch: z.string().regex(/^\w+$/) }));
const releases = z.object({ versions: z.array(z.object({ version: z.string(), platforms: platforms.nullish() })) });
const download = z.object({ download_url: z.string(), shasum: z.string().regex(/^[\da-f]{64}$/) });

function registry(source: string, config: CliConfig, http: Http): Origin {
  const [host = "", ...name] = source.split("/");
  let base: Promise<URL> | undefined;
  async function discover(): Promise<URL> {
    const configured = config.serviceOf(host, "providers.v1");
    if (configured) return folder(configured);
    const found = await ask(http, new URL(`https://${host}/.well-known/terraform.json`), host, discovery);
    if (!found?.["providers.v1"]) throw new Error(`${host} is not a registry of providers`);
    return folder(found["providers.v1"], found.at);
  }
  const get = async <T>(path: string, form: z.ZodType<T>) =>
    ask(http, new URL(`${name.join("/")}/${path}`, await (base ??= discover())), host, form);
  const listed = async () => (await get("versions", releases))?.versions ?? [];
  const archive = (version: string, platform: string) =>
    get(`${version}/download/${platform.replace("_", "/")}`, download);
  return {
    name: host,
    versions: async () => (await listed()).map(({ version }) => version),
    async offer(version) {
      const own = await archive(version, PLATFORM);
      if (!own) return undefined;
      return {
        contents: () => http.bytes(new URL(own.download_url, own.at)),
        hashes: [`zh:${own.shasum}`],
        // The release's list of sums lies beside its archives, where only a signature would vouch for it.
        async otherHashes() {
          const all = (await listed()).find((each) => each.version === version)?.platforms ?? [];
          const answers = await Promise.all(all.map(({ os, arch }) => archive(version, `${os}_${arch}`)));
          return answers.flatMap((answer) => (answer ? [`zh:${answer.shasum}`] : []));
        },
      };
    },
  };
}

const hash = z.string().regex(/^\w+:[\w+/=]+$/);
const mirrorIndex = z.object({ versions: z.record(z.string(), z.unknown()) });
const mirrorRelease = z.object({
  archives: z.record(z.string(), z.object({ url: z.string(), hashes: z.array(hash).default([]) })),
});

function networkMirror(source: string, location: string, http: Http): Origin {
  const base = folder(location);
  const get = <T>(file: string, form: z.ZodType<T>) => ask(http, new URL(`./${source}/${file}`, base), base.host, form);
  return {
    name: shown(base),
    versions: async () => Object.keys((await get("index.json", mirrorIndex))?.versions ?? {}),
    async offer(version) {
      const release = await get(`${version}.json`, mirrorRelease);
      const own = release?.archives[PLATFORM];
      if (!own) return undefined;
      return {
        contents: () => http.bytes(new URL(own.url, release.at)),
        hashes: own.hashes,
        otherHashes: async () => Object.values(release.archives).flatMap(({ hashes }) => hashes),
      };
    },
  };
}

/** It holds folders, or the archives that `providers mirror` writes. */
function filesystemMirror(source: string, root: string): Origin {
  const dir = join(root, source);
  const [prefix, suffix] = [`terraform-provider-${source.split("/").at(-1)}_`, `_${PLATFORM}.zip`];
  return {
    name: root,
    async versions() {
      const names = existsSync(dir) ? await readdir(dir) : [];
      return names.flatMap((name) => {
        if (name.startsWith(prefix) && name.endsWith(suffix)) return [name.slice(prefix.length, -suffix.length)];
        return existsSync(join(dir, name, PLATFORM)) ? [name] : [];
      });
    },
    async offer(version) {
      const [unpacked, archive] = [join(dir, version, PLATFORM), join(dir, prefix + version + suffix)];
      const unstated = { hashes: [], otherHashes: async () => [] };
      if (existsSync(unpacked)) return { ...unstated, contents: unpacked };
      return existsSync(archive) ? { ...unstated, contents: async () => createReadStream(archive) } : undefined;
    },
  };
}

/** Where the CLI would look. A `provider_installation` block that has no `direct` keeps it from the registry. */
export function originsOf(source: string, config: CliConfig, http: Http, env: NodeJS.ProcessEnv): Origin[] {
  const [unread] = config.unread;
  if (unread) throw new Error(`${unread} could not be parsed, and it may say where providers must come from`);
  const implied = impliedMirrors(env).map((location): Method => ({ kind: "filesystem_mirror", location }));
  return (config.methods ?? [...implied, { kind: "direct" }]).map((method) => {
    if (method.kind === "direct") return registry(source, config, http);
    return method.kind === "network_mirror"
      ? networkMirror(source, method.location, http)
      : filesystemMirror(source, method.location);
  });
}
