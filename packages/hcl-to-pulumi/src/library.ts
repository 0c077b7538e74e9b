// A module's file can outlast the compilation that wrote it: other roots call it, now or in a later migration.
// What it was bound to is kept as plain data, so that a later compilation can call the file without writing it again.

/** What a module's code depends on besides its own source. Each fact only grows as more callers are seen. */
export interface ModuleFacts {
  /** By variable, a shape that covers all that callers pass. Only the binder reads inside it. */
  readonly passed: Readonly<Record<string, unknown>>;
  /** The variables that a caller may pass a secret for. */
  readonly secrets: readonly string[];
  /** A call has `depends_on`, so its data sources wait. */
  readonly waits: boolean;
  /** Something depends on the whole module, so its function returns its component. */
  readonly isAwaited: boolean;
  /** The addresses of the declarations whose values must carry their exact types. */
  readonly exact: readonly string[];
  /** By resource, whether it is created before it is destroyed. It is null where that differs between calls. */
  readonly createFirst: Readonly<Record<string, boolean | null>>;
  /** The types of its providers whose settings some root takes from a resource. */
  readonly lateProviders: readonly string[];
}

/** Where a registry or git module comes from. */
export interface ModuleOrigin {
  readonly source: string;
  readonly version?: string | undefined;
  /** What `path.module` gives in it. */
  readonly dir: string;
}

/** A module's file, as its callers need to know it. */
export interface ModuleRecord {
  /** A hash of its source, and of that of the modules which it calls. */
  readonly key: string;
  /** What its file and types are named after, such as `vpc`. */
  readonly name: string;
  /** The name of its function. */
  readonly symbol: string;
  /** Its file, from the folder that has `modules/` and `sdks/`. */
  readonly path: string;
  /** The files of the modules that it calls. */
  readonly calls: readonly string[];
  readonly facts: ModuleFacts;
  /** The first module of a folder in `sdks/modules/` has this. */
  readonly origin?: ModuleOrigin | undefined;
  /** The `moved` and `removed` blocks that no stack needs any more, each as a text. */
  readonly settled?: readonly string[] | undefined;
}

export interface ModuleLibrary {
  /** The files that exist. A program calls one if it covers all that the program passes. */
  readonly written: readonly ModuleRecord[];
  /** By key, what a module that has no such file is bound to, beside this program's own calls. */
  readonly wanted: ReadonlyMap<string, ModuleFacts>;
  /** The project is one of several, which share the `modules/` and `sdks/` in the folder above them. */
  readonly isShared: boolean;
}

export const EMPTY_LIBRARY: ModuleLibrary = { written: [], wanted: new Map(), isShared: false };

/** The folder of the modules that are dependencies. Each has a folder there, with an `index.ts` and this manifest. */
export const MODULE_PACKAGES = "sdks/modules";
export const MODULE_MANIFEST = "module.json";

/** The folder in `sdks/modules/` that a module's file is in, if it is in one. */
export const packageOfModule = ({ path }: Pick<ModuleRecord, "path">): string | undefined =>
  path.startsWith(`${MODULE_PACKAGES}/`) ? path.slice(0, path.lastIndexOf("/")) : undefined;

/** The `module.json` of each folder that these modules are in, by its path. */
export function moduleManifests(records: readonly ModuleRecord[]): Map<string, string> {
  const manifests = new Map<string, string>();
  for (const first of records) {
    if (!first.origin) continue;
    const folder = packageOfModule(first)!;
    const { source, version } = first.origin;
    const modules = records.filter((each) => packageOfModule(each) === folder).map((each) => JSON.stringify(each));
    const head = JSON.stringify({ format: 1, source, version }, null, 2).slice(0, -2);
    manifests.set(`${folder}/${MODULE_MANIFEST}`, `${head},\n  "modules": [\n    ${modules.join(",\n    ")}\n  ]\n}\n`);
  }
  return manifests;
}
