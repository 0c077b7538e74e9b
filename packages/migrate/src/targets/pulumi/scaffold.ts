import type { Program } from "@iac-interop/hcl-to-pulumi";
import { SDK_MANIFEST } from "@iac-interop/hcl-to-pulumi/internal";
import { PLUGIN_NAME } from "@iac-interop/pulumi-tf-host/internal";
import { LOCK_FILE } from "@iac-interop/tf-bridge/internal";
import { Scalar, stringify } from "yaml";
import { type Backend, LOCAL_STATE } from "../../engines/pulumi/backend.ts";
import type { Copy } from "../../model/estate.ts";
import { ignoreLine } from "../../run/files.ts";
import { nameStack, type StackId } from "./names.ts";
import { pluginsOf, type Runners } from "./providers/runner.ts";
import { type OwnPackage, requiredPeers, vendoredEntries } from "./vendor.ts";

export interface Scaffold {
  readonly stack: StackId;
  readonly backend: Backend;
  readonly packages: readonly OwnPackage[];
  readonly program: Program;
  readonly copies: readonly Copy[];
}

const json = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

function projectFile({ stack, backend, program }: Omit<Scaffold, "packages">, isShared = false): string {
  const isHosted = (type: string): boolean =>
    !stack.runners.get(type)!.plugin && program.files.has(`sdks/${type}/${SDK_MANIFEST}`);
  const needsHost = isShared || pluginsOf(stack.runners).size === 0 || [...stack.runners.keys()].some(isHosted);
  const host = `plugins:
  providers:
    # Runs the Terraform providers that .terraform.lock.hcl names.
    - name: ${PLUGIN_NAME}
      path: ${isShared ? ".." : "."}/vendor
`;
  const location = backend.url === undefined ? "" : `backend:\n  url: ${JSON.stringify(backend.url)}\n`;
  return `name: ${JSON.stringify(stack.project)}
runtime:
  name: nodejs
  options:
    # tsx runs the program on Node 20 and later. \`npm run check\` checks its types.
    typescript: false
    nodeargs: --import tsx
    packagemanager: npm
options:
  # Like Terraform, read every resource before each preview and update.
  refresh: always
${needsHost ? host : ""}${location}`;
}

const PROGRAM = {
  private: true,
  type: "module",
  main: "index.ts",
  engines: { node: ">=20.19" },
  scripts: { check: "tsc" },
};

/** `own` are the fields that come before the dependencies. */
function packageFile(own: object, packages: readonly OwnPackage[], runners: Runners = new Map()): string {
  const needed = [...runners.values()].flatMap(({ dependencies }) => Object.entries(dependencies));
  return json({
    ...own,
    dependencies: {
      ...vendoredEntries(packages, true),
      ...Object.fromEntries(needed),
      ...requiredPeers(packages),
      tsx: "^4.23.0",
    },
    devDependencies: { ...vendoredEntries(packages, false), "@types/node": "^20.19.0", typescript: "^6.0.0" },
    // These names on a registry may be a stranger's, so even a package that needs one must get the vendored copy.
    overrides: Object.fromEntries(packages.map(({ name }) => [name, `$${name}`]).sort()),
  });
}

const COMPILER_OPTIONS = {
  strict: true,
  target: "es2023",
  lib: ["es2023"],
  module: "nodenext",
  types: ["node"],
  noEmit: true,
  allowImportingTsExtensions: true,
  erasableSyntaxOnly: true,
  verbatimModuleSyntax: true,
  skipLibCheck: true,
};

/** A TypeScript file that was copied from the source, such as a function's code, is no part of the program. */
function exclusions(copies: readonly Copy[]): object {
  const foreign = copies.map(({ to }) => to).filter((path) => /\.[cm]?tsx?$/.test(path));
  return foreign.length > 0 ? { exclude: ["node_modules", ...foreign] } : {};
}

/** The lines of `.gitignore` for what a clone needs, and for what must stay out of git. */
function ignoreFile(hasLocalState: boolean, copies: readonly Copy[], needed: readonly string[]): string {
  const secretFiles = copies.flatMap(({ to, isIgnored }) => (isIgnored ? to : []));
  const lines = [
    "/node_modules/",
    "",
    "# A clone needs these, even if a .gitignore above this one has their names.",
    ...needed.map((path) => `!/${path}`),
    ...(hasLocalState
      ? ["", "# The stack's state. Back it up, or move it to a shared backend: see MIGRATION.md.", `/${LOCAL_STATE}/`]
      : []),
    ...(secretFiles.length > 0
      ? ["", "# These hold secrets, or were ignored in the source.", ...secretFiles.map(ignoreLine)]
      : []),
  ];
  return `${lines.join("\n")}\n`;
}

const VENDORED = ["vendor/", "vendor/*"];

export const stackFile = ({ stack }: Pick<StackId, "stack">): string => `Pulumi.${stack}.yaml`;

/** JSON reads best in single quotes. Anything unusual stays in double ones, where every character has an escape. */
function configText(text: string): Scalar {
  return Object.assign(new Scalar(text), /^[ -~]*"[ -~]*$/.test(text) && { type: Scalar.QUOTE_SINGLE });
}

/** A stack's config file. Secret config is not in it: only Pulumi can encrypt that. */
export function stackConfig({ stack, program }: Pick<Scaffold, "stack" | "program">): string {
  const plain = new Map(
    program.config
      .filter(({ secret }) => !secret)
      .map(({ key, value, isStructured }) => [
        key.includes(":") ? key : `${stack.project}:${key}`,
        isStructured ? (JSON.parse(value) as unknown) : configText(value),
      ]),
  );
  const style = { defaultStringType: "QUOTE_DOUBLE", defaultKeyType: "PLAIN", doubleQuotedAsJSON: true } as const;
  return stringify({ config: plain }, { ...style, lineWidth: 0 });
}

/** The files around the program. */
export function scaffoldFiles(scaffold: Scaffold): Map<string, string> {
  const { stack, backend, copies, packages } = scaffold;
  return new Map([
    ["Pulumi.yaml", projectFile(scaffold)],
    [stackFile(stack), stackConfig(scaffold)],
    ["package.json", packageFile({ name: stack.project.toLowerCase(), ...PROGRAM }, packages, stack.runners)],
    ["tsconfig.json", json({ compilerOptions: COMPILER_OPTIONS, ...exclusions(copies) })],
    [".gitignore", ignoreFile(backend.inProject, copies, [...VENDORED, LOCK_FILE])],
  ]);
}

const ANY_SDK = "#sdks/*";

/** The files at the top of a workspace. */
export function workspaceFiles(name: string, packages: readonly OwnPackage[], { url }: Backend): Map<string, string> {
  const own = { ...PROGRAM, main: undefined, scripts: { check: "npm run check --workspaces" }, workspaces: [] };
  const compilerOptions = { ...COMPILER_OPTIONS, paths: { [ANY_SDK]: ["./sdks/*/index.ts"] } };
  return new Map([
    ["package.json", packageFile({ name: nameStack(name, "dev").project.toLowerCase(), ...own }, packages)],
    ["tsconfig.json", json({ compilerOptions, include: ["modules", "sdks"] })],
    [".gitignore", ignoreFile(url?.endsWith(LOCAL_STATE) ?? false, [], VENDORED)],
  ]);
}

/** The files around the program of one project in a workspace. */
export function memberFiles(scaffold: Omit<Scaffold, "packages">): Map<string, string> {
  const { stack, copies } = scaffold;
  const compilerOptions = {
    paths: { [ANY_SDK]: ["../sdks/*/index.ts"] },
    tsBuildInfoFile: `../node_modules/.cache/${stack.project}.tsbuildinfo`,
  };
  return new Map([
    ["Pulumi.yaml", projectFile(scaffold, true)],
    // npm links each project into node_modules, where a bare name could hide a real package.
    ["package.json", json({ name: `@projects/${stack.project.toLowerCase()}`, ...PROGRAM })],
    ["tsconfig.json", json({ extends: "../tsconfig.json", compilerOptions, include: ["."], ...exclusions(copies) })],
    [".gitignore", ignoreFile(false, copies, [LOCK_FILE])],
  ]);
}
