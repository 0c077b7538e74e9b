import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, sep } from "node:path";
import { gzipSync } from "node:zlib";
import { PLUGIN_NAME } from "@iac-interop/pulumi-tf-host/internal";
import { type Members, tarOf } from "../../run/tar.ts";

export interface OwnPackage {
  readonly name: string;
  readonly version: string;
  readonly dir: string;
  /** Its tarball's path in a generated project. */
  readonly file: string;
  /** The packages of others that the project must provide for it. */
  readonly peers: Readonly<Record<string, string>>;
  /** The program needs it, and not only the command. */
  readonly isRuntime: boolean;
}

interface PackageJson {
  readonly version: string;
  readonly dependencies?: Record<string, string>;
  readonly peerDependenciesMeta?: object;
  readonly peerDependencies?: Record<string, string>;
}

export const HOST_PACKAGE = "@iac-interop/pulumi-tf-host";
export const CDKTF_PACKAGE = "@iac-interop/pulumi-cdktf";

export const isOwn = (name: string): boolean => name.startsWith("@iac-interop/");

/** The host, this command, and all of our packages that they need, as installed here. The host is the first. The program imports `runtime`. */
export function ownPackages(runtime = HOST_PACKAGE): OwnPackage[] {
  const found = new Map<string, OwnPackage>();
  function add(name: string, from: string, isRuntime: boolean): void {
    if (found.has(name) || !isOwn(name)) return;
    const manifest = createRequire(from).resolve(`${name}/package.json`);
    const {
      version,
      dependencies = {},
      peerDependencies = {},
    } = JSON.parse(readFileSync(manifest, "utf8")) as PackageJson;
    found.set(name, {
      name,
      version,
      peers: Object.fromEntries(Object.entries(peerDependencies).filter(([peer]) => !isOwn(peer))),
      isRuntime,
      dir: dirname(manifest),
      file: `vendor/${name.slice(1).replace("/", "-")}-${version}.tgz`,
    });
    // In a vendored copy, our packages are peers.
    for (const needed of Object.keys({ ...dependencies, ...peerDependencies })) add(needed, manifest, isRuntime);
  }
  for (const name of [HOST_PACKAGE, runtime]) add(name, import.meta.url, true);
  add("@iac-interop/migrate", import.meta.url, false);
  return [...found.values()];
}

/**
 * The packages of others that a project must list. The cdktf package has esbuild as an optional peer, so that the
 * command, which does not use that part, installs without a native binary.
 */
export function requiredPeers(packages: readonly OwnPackage[]): Record<string, string> {
  const esbuild = packages.find(({ name, isRuntime }) => name === CDKTF_PACKAGE && isRuntime)?.peers.esbuild;
  return { ...packages[0]!.peers, ...(esbuild && { esbuild }) };
}

/** The entries of package.json for the packages that the program needs, or for those that only the command does. */
export const vendoredEntries = (packages: readonly OwnPackage[], isRuntime: boolean): Record<string, string> =>
  Object.fromEntries(
    packages.flatMap((each) => (each.isRuntime === isRuntime ? [[each.name, `file:${each.file}`]] : [])).sort(),
  );

/**
 * A package's manifest as a project carries it. Our other packages become optional peers, which the project provides.
 * So no package manager looks for them in a registry, where their names may be a stranger's.
 */
function vendoredManifest(dir: string): string {
  const manifest = JSON.parse(readFileSync(join(dir, "package.json"), "utf8")) as PackageJson;
  const dependencies = Object.entries(manifest.dependencies ?? {});
  const ours = dependencies.filter(([name]) => isOwn(name));
  return JSON.stringify(
    {
      ...manifest,
      dependencies: Object.fromEntries(dependencies.filter(([name]) => !isOwn(name))),
      peerDependencies: { ...manifest.peerDependencies, ...Object.fromEntries(ours) },
      peerDependenciesMeta: {
        ...manifest.peerDependenciesMeta,
        ...Object.fromEntries(ours.map(([name]) => [name, { optional: true }])),
      },
    },
    null,
    2,
  );
}

export const pack = (each: OwnPackage, out: string): void => writeFileSync(join(out, each.file), tarballOf(each));

/** A package's tarball. This is quicker than `npm pack`, and the same build gives the same bytes. */
export function tarballOf({ dir }: OwnPackage): Uint8Array {
  const built = ["bin", "dist"].flatMap((folder) =>
    existsSync(join(dir, folder))
      ? readdirSync(join(dir, folder), { recursive: true }).map((name) => join(folder, String(name)))
      : [],
  );
  const members: Members = [["package/package.json", Buffer.from(vendoredManifest(dir)), 0o644]];
  for (const path of ["README.md", "LICENSE", ...built.sort()]) {
    if (!statSync(join(dir, path), { throwIfNoEntry: false })?.isFile() || path.endsWith(".tsbuildinfo")) continue;
    members.push([
      `package/${path.replaceAll(sep, "/")}`,
      readFileSync(join(dir, path)),
      path.startsWith("bin") ? 0o755 : 0o644,
    ]);
  }
  return gzipSync(tarOf(members));
}

const LAUNCHER = `pulumi-resource-${PLUGIN_NAME}`;

/** The scripts that start the host. Pulumi wants a plugin's folder to exist before it installs anything, so they are not in `node_modules`. */
export const launchers: ReadonlyMap<string, string> = new Map([
  [
    `vendor/${LAUNCHER}`,
    `#!/usr/bin/env node
import("node:module").then(({ createRequire }) => {
  const host = createRequire(process.argv[1]).resolve("${HOST_PACKAGE}/package.json");
  createRequire(host)("./dist/plugin.cjs");
});
`,
  ],
  [`vendor/${LAUNCHER}.cmd`, `@node "%~dp0${LAUNCHER}" %*\r\n`],
]);
