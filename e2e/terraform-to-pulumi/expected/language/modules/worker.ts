import * as pulumi from "@pulumi/pulumi";
import { tf } from "@iac-interop/pulumi-tf-host/tf";
import * as random from "../sdks/random/index.ts";

export interface WorkerArgs {
  size?: number | null;
  spareProvider: random.Provider;
}

export interface WorkerOutputs {
  id: pulumi.Output<string>;
  pins: pulumi.Output<Record<string, random.Integer>>;
  wholeSpare: random.Id;
  /** The module as a whole, for `dependsOn`. */
  component: pulumi.ComponentResource;
}

export function workerModule(name: string, args: WorkerArgs, opts?: pulumi.ComponentResourceOptions): WorkerOutputs {
  const { spareProvider } = args;
  const size = args.size ?? 4;
  const parent = new tf.Module(name, opts);

  const mainId = new random.Id(`${name}.main`, {
    byteLength: size,
  }, { parent });

  const spareId = new random.Id(`${name}.spare`, {
    byteLength: 2,
  }, { parent, provider: spareProvider, dependsOn: [mainId], replacementTrigger: tf.changeOf(mainId, "hex") });

  const pinIntegers = tf.forEach(tf.toset(["front", "back"]), (key) =>
    new random.Integer(`${name}.pin[${tf.key(key)}]`, {
      min: 100000000,
      max: 999999999,
    }, { parent }),
  );

  return {
    id: mainId.hex,
    pins: tf.sensitive(pinIntegers),
    wholeSpare: spareId,
    component: parent,
  };
}
