import * as pulumi from "@pulumi/pulumi";
import { CONNECT } from "../state/declaration.ts";
import { contactOf } from "./contact.ts";
import { addPrelude, currentRun } from "./declarations.ts";
import { resolveInput } from "./inputs.ts";
import { encodeArguments } from "./properties.ts";
import type { MappedType } from "./resource.ts";

const independent = new WeakSet<pulumi.Resource>();

/** Whether a provider is known to wait for no resource. */
export const isIndependent = (provider: pulumi.Resource): boolean => independent.has(provider);

/** A provider resource whose settings cross the wire exactly. `token` is the package's name. */
export class MappedProvider extends pulumi.ProviderResource {
  constructor(type: MappedType, name: string, args: object, opts: pulumi.ResourceOptions = {}) {
    const settings = encodeArguments(args, type, `provider ${JSON.stringify(name)}`);
    super(type.token, name, settings, opts, false, type.packageRef);

    // The engine may ask the plugin about a resource before the program has registered any with it. A plugin that
    // does not get this call keeps that resource until its own turn.
    const run = currentRun();
    const connect = async (): Promise<unknown> =>
      pulumi.runtime.invoke(
        `${type.token}:index:${CONNECT}`,
        await contactOf(run),
        { provider: this },
        type.packageRef,
      );
    const connected = type.bridged ? Promise.resolve() : connect().catch(() => {});
    void resolveInput(args).then(
      ({ dependencies }) => {
        if (dependencies.size > 0 || opts.dependsOn || opts.parent) return;
        independent.add(this);
        addPrelude(run, connected);
      },
      // The registration reports a fault in the settings.
      () => {},
    );
  }
}
