import { DECLARED } from "@iac-interop/pulumi-adapter/internal/state";
import * as pulumi from "@pulumi/pulumi";
import { MODULE_TYPE } from "../state/names.ts";
import { addModuleInstance } from "./blocks.ts";

type DependsOn = pulumi.ResourceOptions["dependsOn"];

/** For each resource below a module, the `dependsOn` of all the modules around it. */
const inherited = new WeakMap<pulumi.Resource, DependsOn>();

// The SDK flattens nested arrays, though its type does not say so. `mergeOptions` would also rearrange providers.
const both = (a: DependsOn, b: DependsOn): DependsOn => (a && b ? ([a, b] as DependsOn) : (a ?? b));

/** The options of a resource or a data source, with what the modules around it depend on. */
export function withInherited(opts: pulumi.InvokeOutputOptions): pulumi.InvokeOutputOptions;
export function withInherited(opts: pulumi.CustomResourceOptions): pulumi.CustomResourceOptions;
export function withInherited(opts: pulumi.CustomResourceOptions): pulumi.CustomResourceOptions {
  return { ...opts, dependsOn: both(opts.dependsOn, opts.parent && inherited.get(opts.parent)) };
}

/** One instance of a module. As in Terraform, everything below it waits for its `dependsOn`. */
export class Module extends pulumi.ComponentResource {
  constructor(name: string, opts: pulumi.ComponentResourceOptions = {}) {
    const { dependsOn, transformations = [], ...rest } = opts;
    // A transformation applies to the module itself and to all its descendants.
    const inherit: pulumi.ResourceTransformation = ({ resource, props, opts: own }) => {
      inherited.set(resource, both(inherited.get(resource), dependsOn));
      // A resource on our host has taken these already, and records them in a shorter form.
      if (DECLARED in props) return undefined;
      return { props, opts: { ...own, dependsOn: both(own.dependsOn, dependsOn) } };
    };
    super(
      MODULE_TYPE,
      name,
      {},
      { ...rest, transformations: dependsOn ? [...transformations, inherit] : transformations },
    );
    addModuleInstance(name);
  }
}
