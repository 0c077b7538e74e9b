import * as pulumi from "@pulumi/pulumi";
import { tf } from "@iac-interop/pulumi-tf-host/tf";
import * as aws from "../sdks/aws/index.ts";

export interface SubnetsArgs {
  name: string;
  cidr: string;
  zones: string[];
  vpcId: pulumi.Input<string>;
  routeTableId: pulumi.Input<string>;
}

export interface SubnetsOutputs {
  ids: pulumi.Output<string>[];
}

export function subnetsModule(
  moduleName: string,
  args: SubnetsArgs,
  opts?: pulumi.ComponentResourceOptions,
): SubnetsOutputs {
  const { name, cidr, zones, vpcId, routeTableId } = args;
  const parent = new tf.Module(moduleName, opts);

  // One subnet per zone.
  const subnets = zones.map((zone, index) =>
    new aws.Subnet(`${moduleName}.this[${index}]`, {
      vpcId,
      availabilityZone: zone,
      cidrBlock: tf.cidrsubnet(cidr, 8, index),
      tags: { Name: `${name}-${index}` },
    }, { parent }),
  );

  subnets.forEach((subnet, index) =>
    new aws.RouteTableAssociation(`${moduleName}.this[${index}]`, {
      subnetId: subnet.id,
      routeTableId,
    }, { parent }),
  );

  return {
    ids: subnets.map((subnet) => subnet.id),
  };
}
