import { hasSecret } from "@iac-interop/core-values";
import { asEntries } from "@iac-interop/core-values/internal";
import { resolveInput, resourceClass } from "@iac-interop/pulumi-adapter";
import * as pulumi from "@pulumi/pulumi";
import { configAt, MIRROR_KEY } from "../state/config-keys.ts";

/**
 * Keeps the outputs of this stack's retired Terraform state current, for the readers that have not moved. It takes the
 * program's own module, as `import("./index.ts")`. It does nothing in a stack that lacks the config `iac-interop:mirror`.
 */
export function mirrorOutputs(program: Promise<object>): void {
  const target = configAt(MIRROR_KEY, pulumi.Config);
  if (!target) return;
  void Promise.all([program, import("./provider.ts")]).then(([exported, { mirrorProvider }]) => {
    const outputs = { ...((exported as { default?: object }).default ?? exported) };
    const sensitive = resolveInput(outputs).then(({ value }) =>
      [...asEntries(value)].flatMap(([name, item]) => (hasSecret(item) ? name : [])),
    );
    const Mirror = resourceClass(mirrorProvider, "mirror");
    return new Mirror("terraform-outputs", { target: JSON.stringify(target), outputs, sensitive });
  });
}
