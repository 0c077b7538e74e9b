import * as pulumi from "@pulumi/pulumi";
import { tf } from "@iac-interop/pulumi-tf-host/tf";
import * as random from "../sdks/random/index.ts";
import * as terraform from "../sdks/terraform/index.ts";

export interface LeftArgs {
  partner: pulumi.Input<string | null>;
}

export interface LeftOutputs {
  name: pulumi.Output<string>;
  greeting: tf.Dynamic;
}

export function leftModule(name: string, args: LeftArgs, opts?: pulumi.ComponentResourceOptions): LeftOutputs {
  const { partner } = args;
  const parent = new tf.Module(name, opts);

  const namePet = new random.Pet(`${name}.name`, {
    prefix: "left",
  }, { parent });

  const greetingData = new terraform.Data(`${name}.greeting`, {
    input: tf.interpolate`${namePet.id} greets ${partner}`,
  }, { parent });

  return {
    name: namePet.id,
    greeting: greetingData.output,
  };
}
