import js from "@eslint/js";
import nx from "@nx/eslint-plugin";
import globals from "globals";
import tseslint from "typescript-eslint";

/** From the bottom up. A package imports only from the layers before its own. */
const layers = ["values", "model", "std", "adapter", "join", "command"];
const sdks = ["@pulumi/*", "cdktf", "cdktn", "constructs"];
const sdkFree = new Set(["values", "model", "std"]);

const depConstraints = layers.map((layer, index) => ({
  sourceTag: `layer:${layer}`,
  onlyDependOnLibsWithTags: layers.slice(0, index).map((lower) => `layer:${lower}`),
  bannedExternalImports: sdkFree.has(layer) ? sdks : [],
}));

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
);
