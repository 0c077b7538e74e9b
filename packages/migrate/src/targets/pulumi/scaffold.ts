import type { Program } from "@iac-interop/hcl-to-pulumi";
import { SDK_MANIFEST } from "@iac-interop/hcl-to-pulumi/internal";
import { PLUGIN_NAME } from "@iac-interop/pulumi-tf-host/internal";
import { Scalar, stringify } from "yaml";
import { type Backend, LOCAL_STATE } from "../../engines/pulumi/backend.ts";
import type { Copy } from "../../model/estate.ts";
import { ignoreLine } from "../../run/files.ts";
import type { StackId } from "./names.ts";
import { pluginsOf } from "./providers/runner.ts";
import { HOST_PACKAGE, type OwnPackage, vendoredEntries } from "./vendor.ts";

export interface Scaffold {
  readonly stack: StackId;
  readonly backend: Backend;
  readonly packages: readonly OwnPackage[];
  readonly program: Program;
  readonly copies: readonly Copy[];
}

const json = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

function projectFile({ stack, backend, program }: Scaffold): string {
  const isHosted = (type: string): boolean =>
    !stack.runners.get(type)!.plugin && program.files.has(`sdks/${type}/${SDK_MANIFEST}`);
  const needsHost = pluginsOf(stack.runners).size === 0 || [...stack.runners.keys()].some(isHosted);
  const host = `plugins:
  providers:
    # Runs the Terraform providers that .terraform.lock.hcl names.
    - name: ${PLUGIN_NAME}
      path: ./vendor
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

function packageFile({ stack, packages }: Scaffold): string {
  const { peers } = packages.find(({ name }) => name === HOST_PACKAGE)!;
  const needed = [...stack.runners.values()].flatMap(({ dependencies }) => Object.entries(dependencies));
  return json({
    name: stack.project.toLowerCase(),
    private: true,
    type: "module",
    main: "index.ts",
    engines: { node: ">=20.19" },
    scripts: { check: "tsc" },
    dependencies: {
      ...vendoredEntries(packages, true),
      ...Object.fromEntries(needed),
      ...peers,
      tsx: "^4.23.0",
    },
    devDependencies: { ...vendoredEntries(packages, false), "@types/node": "^20.19.0", typescript: "^6.0.0" },
    // These names on a registry may be a stranger's, so even a package that needs one must get the vendored copy.
    overrides: Object.fromEntries(packages.map(({ name }) => [name, `$${name}`]).sort()),
  });
}

function typescriptFile({ copies }: Scaffold): string {
  const foreign = copies.map(({ to }) => to).filter((path) => /\.[cm]?tsx?$/.test(path));
  return json({
    compilerOptions: {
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
    },
    ...(foreign.length > 0 && { exclude: ["node_modules", ...foreign] }),
  });
}

function ignoreFile({ backend, copies }: Scaffold): string {
  const secretFiles = copies.flatMap(({ to, isIgnored }) => (isIgnored ? to : []));
  const lines = [
    "/node_modules/",
    "",
    "# A clone needs these, even if a .gitignore above this one has their names.",
    "!/vendor/",
    "!/vendor/*",
    "!/.terraform.lock.hcl",
    ...(backend.inProject
      ? ["", "# The stack's state. Back it up, or move it to a shared backend: see MIGRATION.md.", `/${LOCAL_STATE}/`]
      : []),
    ...(secretFiles.length > 0
      ? ["", "# These hold secrets, or were ignored in the source.", ...secretFiles.map(ignoreLine)]
      : []),
  ];
  return `${lines.join("\n")}\n`;
}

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
  return new Map([
    ["Pulumi.yaml", projectFile(scaffold)],
    [stackFile(scaffold.stack), stackConfig(scaffold)],
    ["package.json", packageFile(scaffold)],
    ["tsconfig.json", typescriptFile(scaffold)],
    [".gitignore", ignoreFile(scaffold)],
  ]);
}
