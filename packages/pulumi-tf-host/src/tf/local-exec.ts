import { fromInput } from "@iac-interop/pulumi-adapter";
import { provision, toProvisioner } from "@iac-interop/pulumi-adapter/internal/state";
import type { Dynamic } from "@iac-interop/tf-std";
import * as pulumi from "@pulumi/pulumi";
import { knownBlocks } from "../program/blocks.ts";
import { ownKey, provisioners } from "../program/lifecycle.ts";

type Setting<T> = pulumi.Input<T | null>;

export interface LocalExec {
  command: Setting<string>;
  workingDir?: Setting<string>;
  /** The program and its first arguments. The default is `/bin/sh -c`, or `cmd /C` on Windows. */
  interpreter?: Setting<readonly Setting<string>[]>;
  environment?: Setting<Readonly<Record<string, Setting<string>>>>;
  /** Leaves the command itself out of the log. */
  quiet?: Setting<boolean>;
  continueOnFailure?: boolean;
}

/**
 * Terraform's `local-exec`, for a resource's `afterCreate` or `beforeDelete` hooks. Our host runs it as a part of the
 * create or the delete. On Pulumi's own plugins it is an ordinary hook. `id` is the block's name, its type and a number. `settings` gets the
 * resource's outputs and its `count` or `for_each` key. If a setting is secret, nothing of the run is logged.
 */
export function localExec(
  id: readonly (string | number)[],
  settings: (self: Record<string, Dynamic>, key: Dynamic) => LocalExec,
): pulumi.ResourceHook {
  const hook = new pulumi.ResourceHook(id.join(":"), async ({ id, name, newOutputs, oldOutputs }) => {
    const value = await fromInput(settings({ id, ...(newOutputs ?? oldOutputs) }, ownKey(name)));
    await provision([toProvisioner(value)], {
      info: (line) => pulumi.log.info(`${name}: ${line}`),
      warn: (line) => pulumi.log.warn(`${name}: ${line}`),
    });
  });
  provisioners.set(hook, settings);
  knownBlocks().add(`${id[1]} ${id[0]}`);
  return hook;
}
