import * as pulumi from "@pulumi/pulumi";
import { tf } from "@iac-interop/pulumi-tf-host/tf";
import * as aws from "../sdks/aws/index.ts";

export interface BucketArgs {
  name: string;
  /** Whether to keep old versions of each object. */
  versioned?: boolean;
  tags?: Record<string, string>;
}

export interface BucketOutputs {
  id: pulumi.Output<string>;
  arn: pulumi.Output<string>;
}

export function bucketModule(
  moduleName: string,
  args: BucketArgs,
  opts?: pulumi.ComponentResourceOptions,
): BucketOutputs {
  const { name, versioned = false, tags = {} } = args;
  const parent = new tf.Module(moduleName, opts);

  const bucket = new aws.S3Bucket(`${moduleName}.this`, {
    bucket: name,
    forceDestroy: true,
    tags,
  }, { parent });

  new aws.S3BucketPublicAccessBlock(`${moduleName}.this`, {
    bucket: bucket.id,
    blockPublicAcls: true,
    blockPublicPolicy: true,
  }, { parent });

  if (versioned) {
    new aws.S3BucketVersioning(`${moduleName}.this[0]`, {
      bucket: bucket.id,

      versioningConfiguration: {
        status: "Enabled",
      },
    }, { parent });
  }

  return {
    id: bucket.id,
    arn: bucket.arn,
  };
}
