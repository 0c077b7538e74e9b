import type { Program } from "@iac-interop/hcl-to-pulumi";
import { PLUGIN_NAME } from "@iac-interop/pulumi-tf-host/internal";
import { Scalar, stringify } from "yaml";
import { LOCAL_STATE, type Backend } from "../../engines/pulumi/backend.ts";
import type { StackId } from "./names.ts";
import { HOST_PACKAGE, type OwnPackage } from "./vendor.ts";

export interface Scaffold {
  readonly stack: StackId;
  readonly backend: Backend;
  readonly packages: readonly OwnPackage[];
  /** Whether any provider runs on our plugin. */
  readonly needsHost: boolean;
  readonly config: Program["config"];
  /** The folders and files that were copied from the source, and those of them that hold a secret. */
  readonly copied: readonly string[];
  readonly secretFiles: readonly string[];
}

const json = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

function projectFile({ stack, backend, needsHost }: Scaffold): string {
  const host = `plugins:
  providers:
    # Runs the Terraform providers that .terraform.lock.hcl names. \`npm install\` puts it here.
    - name: ${PLUGIN_NAME}
      path: ./node_modules/.bin
`;
  const location = backend.recorded === undefined ? "" : `backend:\n  url: ${JSON.stringify(backend.recorded)}\n`;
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
  const vendored = packages.map(({ name, file }) => [name, `file:${file}`] as const).sort();
  const { peers } = packages.find(({ name }) => name === HOST_PACKAGE)!;
  // A package's version is its plugin's, and so decides that of the provider inside.
  const official = [...stack.plugins.values()].flatMap((each) =>
    each.kind === "official" ? [[each.npm, each.version]] : [],
  );
  return json({
    name: stack.project.toLowerCase(),
    private: true,
    type: "module",
    main: "index.ts",
    engines: { node: ">=20.19" },
    scripts: { check: "tsc" },
    dependencies: {
      ...Object.fromEntries(vendored),
      ...(Object.fromEntries(official) as object),
      ...peers,
      tsx: "^4.23.0",
    },
    devDependencies: { "@types/node": "^20.19.0", typescript: "^6.0.0" },
    // These names on a registry may be a stranger's, so even a package that needs one must get the vendored copy.
    overrides: Object.fromEntries(vendored.map(([name]) => [name, `$${name}`])),
  });
}

function typescriptFile({ copied }: Scaffold): string {
  const foreign = copied.filter((path) => /\.[cm]?tsx?$/.test(path));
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

function ignoreFile({ backend, secretFiles }: Scaffold): string {
  const lines = [
    "/node_modules/",
    ...(backend.inProject
      ? ["", "# The stack's state. Back it up, or move it to a shared backend: see MIGRATION.md.", `/${LOCAL_STATE}/`]
      : []),
    ...(secretFiles.length > 0
      ? ["", "# These hold secrets.", ...secretFiles.map((path) => `/${path.replace(/[\\*?[ ]/g, "\\$&")}`)]
      : []),
  ];
  return `${lines.join("\n")}\n`;
}

export const stackFile = ({ stack }: StackId): string => `Pulumi.${stack}.yaml`;

/** JSON reads best in single quotes. Anything unusual stays in double ones, where every character has an escape. */
function configText(text: string): Scalar {
  return Object.assign(new Scalar(text), /^[ -~]*"[ -~]*$/.test(text) && { type: Scalar.QUOTE_SINGLE });
}

/** The files around the program. Secret config is not here: only Pulumi can encrypt it. */
export function scaffoldFiles(scaffold: Scaffold): Map<string, string> {
  const { stack, config } = scaffold;
  const plain = new Map(
    config.filter(({ secret }) => !secret).map(({ key, value }) => [`${stack.project}:${key}`, configText(value)]),
  );
  return new Map([
    ["Pulumi.yaml", projectFile(scaffold)],
    [
      stackFile(stack),
      stringify(
        { config: plain },
        { defaultStringType: "QUOTE_DOUBLE", defaultKeyType: "PLAIN", doubleQuotedAsJSON: true, lineWidth: 0 },
      ),
    ],
    ["package.json", packageFile(scaffold)],
    ["tsconfig.json", typescriptFile(scaffold)],
    [".gitignore", ignoreFile(scaffold)],
  ]);
}
