import * as pulumi from "@pulumi/pulumi";
import { tf } from "@iac-interop/pulumi-tf-host/tf";
import * as aws from "../sdks/aws/index.ts";
import { subnetsModule } from "./subnets.ts";

export interface NetworkArgs {
  name: string;
  /** The VPC's address range. */
  cidr: string;
  zones: string[];
  tags?: Record<string, string>;
}

export interface NetworkOutputs {
  vpcId: pulumi.Output<string>;
  cidr: pulumi.Output<string>;
  /** One subnet for each zone, in order. */
  subnetIds: pulumi.Output<string>[];
}

export function networkModule(
  moduleName: string,
  args: NetworkArgs,
  opts?: pulumi.ComponentResourceOptions,
): NetworkOutputs {
  const { name, cidr, zones, tags = {} } = args;
  const parent = new tf.Module(moduleName, opts);

  const vpc = new aws.Vpc(`${moduleName}.this`, {
    cidrBlock: cidr,
    tags: { ...tags, Name: name },
  }, { parent });

  const internetGateway = new aws.InternetGateway(`${moduleName}.this`, {
    vpcId: vpc.id,
  }, { parent });

  const publicRouteTable = new aws.RouteTable(`${moduleName}.public`, {
    vpcId: vpc.id,

    routes: [
      {
        cidrBlock: "0.0.0.0/0",
        gatewayId: internetGateway.id,
      },
    ],
  }, { parent });

  const publicOutputs = subnetsModule(`${moduleName}.public`, {
    name: `${name}-public`,
    cidr,
    zones,
    vpcId: vpc.id,
    routeTableId: publicRouteTable.id,
  }, { parent });

  return {
    vpcId: vpc.id,
    cidr: vpc.cidrBlock,
    subnetIds: publicOutputs.ids,
  };
}
