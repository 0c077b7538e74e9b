import { readdirSync } from "node:fs";
import js from "@eslint/js";
import nx from "@nx/eslint-plugin";
import importX from "eslint-plugin-import-x";
import globals from "globals";
import tseslint from "typescript-eslint";

/** From the bottom up. A package imports only from the layers before its own. */
const layers = ["values", "model", "std", "adapter", "join", "embed", "command"];
const sdks = ["@pulumi/*", "cdktf", "cdktn", "constructs"];
const sdkFree = new Set(["values", "model", "std"]);

const depConstraints = layers.map((layer, index) => ({
  sourceTag: `layer:${layer}`,
  onlyDependOnLibsWithTags: layers.slice(0, index).map((lower) => `layer:${lower}`),
  bannedExternalImports: sdkFree.has(layer) ? sdks : [],
}));

/** The folders of `packages/migrate/src`, from the bottom up. A folder imports only from the rows before its own. */
const migrateLayers = [
  ["model"],
  ["text"],
  ["run", "secrets", "checks"],
  ["engines", "record", "report"],
  ["sources", "targets", "pipeline", "repository"],
  ["commands"],
  ["cli"],
];

/** The pipeline knows no tool, and so does not import `engines`. No source or target imports another. */
const migrateRules = migrateLayers.flatMap((row, index) =>
  row.map((folder) => {
    const banned = [...migrateLayers.slice(index).flat(), ...(folder === "pipeline" ? ["engines"] : [])];
    const isEnd = folder === "sources" || folder === "targets";
    const siblings = isEnd ? readdirSync(new URL(`packages/migrate/src/${folder}`, import.meta.url)) : [];
    const names = [...banned.filter((other) => other !== folder), ...siblings];
    const pattern = {
      regex: `^(\\.\\./)+(${names.join("|")})/`,
      message: "Imports run one way: see docs/architecture.md.",
    };
    return {
      files: [`packages/migrate/src/${folder}/**`],
      rules: { "no-restricted-imports": ["error", { patterns: [pattern] }] },
    };
  }),
);

/** The compiler's steps meet only in the tree. */
const compilerSteps = ["bind", "passes", "print"];
const compilerRules = [...compilerSteps, "tree"].map((folder) => {
  const regex = `^(\\.\\./)+(${compilerSteps.filter((other) => other !== folder).join("|")})/`;
  return {
    files: [`packages/hcl-to-pulumi/src/${folder}/**`],
    rules: { "no-restricted-imports": ["error", { patterns: [{ regex, message: "Go through the tree." }] }] },
  };
});

/** Each of these walks one recursive grammar, with a file for each kind of node, so its files import one another. */
const recursiveGrammars = [
  "packages/hcl/src/syntax/parse-{expression,template}.ts",
  "packages/hcl/src/{eval/evaluate,config/{type-constraint,block-reader},functions/{call,table,templates,builtin-provider}}.ts",
  "packages/hcl-to-pulumi/src/bind/expression/*.ts",
  "packages/cdktf-adapter/src/{data,foreign,path,stacks}.ts",
];

export default tseslint.config(
  { ignores: ["**/dist/", "**/fixtures/", "**/expected/", ".nx/", ".demo/"] },
  js.configs.recommended,
  tseslint.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ["packages/*/src/**/*.ts", "tools/*/src/**/*.ts"],
    rules: { "@typescript-eslint/explicit-module-boundary-types": "error" },
  },
  {
    files: ["packages/*/src/**/*.ts"],
    plugins: { "@nx": nx },
    rules: { "@nx/enforce-module-boundaries": ["error", { depConstraints }] },
  },
  {
    files: ["packages/*/src/**/*.ts"],
    ignores: recursiveGrammars,
    plugins: { "import-x": importX },
    settings: { "import-x/extensions": [".ts"] },
    rules: {
      "import-x/no-cycle": ["error", { ignoreExternal: true }],
      // `import { type A }` stays in the output as an import, which the rule above would overlook.
      "@typescript-eslint/no-import-type-side-effects": "error",
    },
  },
  ...migrateRules,
  ...compilerRules,
);
