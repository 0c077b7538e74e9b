// Pulumi's hooks and replacement triggers do not mean quite what Terraform's provisioners and `replace_triggered_by`
// do. A resource on our host takes those that the `tf` helpers made out of its options, and has the plugin act on them.
import { currentRun, type Lifecycle, type Run, type Watch } from "@iac-interop/pulumi-adapter/internal/program";
import type * as pulumi from "@pulumi/pulumi";
import type { InstanceKey } from "@iac-interop/core-resources/internal";
import { parsePathName } from "../state/names.ts";

export type ProvisionerSettings = (self: Record<string, unknown>, key: InstanceKey | undefined) => unknown;

/** What `tf.localExec` and `tf.changeOf` have made. */
export const provisioners: WeakMap<object, ProvisionerSettings> = new WeakMap();
export const watches: WeakSet<object> = new WeakSet();

const imports = new WeakMap<Run, Map<string, pulumi.Input<string | object>>>();

/** An `import` block: if the resource of this Terraform type and name is not in state, it adopts the object with this id or identity. */
export function adopt(type: string, name: string, id: pulumi.Input<string | object>): void {
  const run = currentRun();
  imports.set(run, (imports.get(run) ?? new Map<string, pulumi.Input<string | object>>()).set(`${type} ${name}`, id));
}

export const ownKey = (name: string): InstanceKey | undefined => parsePathName(name)?.at(-1)?.key;

/** The options that are left for the engine, and the life cycle that the others describe. */
export function takeLifecycle(
  type: string,
  name: string,
  opts: pulumi.CustomResourceOptions,
): [pulumi.CustomResourceOptions, Lifecycle] {
  const rest = { ...opts, hooks: opts.hooks && { ...opts.hooks } };
  function take(event: "afterCreate" | "beforeDelete"): ((self: Record<string, unknown>) => unknown)[] {
    const all = opts.hooks?.[event] ?? [];
    if (rest.hooks) Object.assign(rest.hooks, { [event]: all.filter((hook) => !provisioners.has(hook)) });
    return all
      .flatMap((hook) => provisioners.get(hook) ?? [])
      .map((settings) =>
        settings.length > 0 ? (self) => settings(self, ownKey(name)) : () => settings({}, undefined),
      );
  }
  const triggers = [opts.replacementTrigger as unknown].flat();
  const watched = triggers.filter((each): each is Watch => watches.has(each as object));
  const others = triggers.filter((each) => !watches.has(each as object));
  if (watched.length > 0) rest.replacementTrigger = others.length > 0 ? others : undefined;
  const importId = imports.get(currentRun())?.get(`${type} ${name}`);
  return [
    rest,
    { watches: watched, provisioners: { create: take("afterCreate"), destroy: take("beforeDelete") }, importId },
  ];
}
