import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { create } from "tar";

export interface OwnPackage {
  readonly name: string;
  readonly version: string;
  readonly dir: string;
  /** Its tarball's path in a generated project. */
  readonly file: string;
  readonly peers: Readonly<Record<string, string>>;
}

interface PackageJson {
  readonly version: string;
  readonly dependencies?: Record<string, string>;
  readonly peerDependencies?: Record<string, string>;
}

export const HOST_PACKAGE = "@iac-interop/pulumi-tf-host";

export const isOwn = (name: string): boolean => name.startsWith("@iac-interop/");

/** The host and all of our packages that it needs, as installed beside this one. The host is the first. */
export function ownPackages(): OwnPackage[] {
  const found = new Map<string, OwnPackage>();
  function add(name: string, from: string): void {
    if (found.has(name) || !isOwn(name)) return;
    const manifest = createRequire(from).resolve(`${name}/package.json`);
    const {
      version,
      dependencies = {},
      peerDependencies: peers = {},
    } = JSON.parse(readFileSync(manifest, "utf8")) as PackageJson;
    found.set(name, {
      name,
      version,
      peers,
      dir: dirname(manifest),
      file: `vendor/${name.slice(1).replace("/", "-")}-${version}.tgz`,
    });
    for (const needed of Object.keys(dependencies)) add(needed, manifest);
  }
  add(HOST_PACKAGE, import.meta.url);
  return [...found.values()];
}

/** What `npm pack` would write, without a second for each package. The same build gives the same bytes. */
export function pack({ dir, file }: OwnPackage, out: string): void {
  const entries = ["package.json", "README.md", "LICENSE", "bin", "dist"].filter((entry) =>
    existsSync(join(dir, entry)),
  );
  const filter = (path: string): boolean => !path.endsWith(".tsbuildinfo");
  create(
    {
      cwd: dir,
      file: join(out, file),
      prefix: "package",
      gzip: true,
      portable: true,
      mtime: new Date(0),
      sync: true,
      filter,
    },
    entries,
  );
}
