import { tf } from "@iac-interop/pulumi-tf-host/tf";
import * as aws from "./sdks/aws/index.ts";
import { networkModule } from "./modules/network.ts";
import { awsProvider } from "./providers.ts";
import { vars } from "./variables.ts";

const callerIdentity = await aws.getCallerIdentity({}, { provider: awsProvider });

const availabilityZones = await aws.getAvailabilityZones({
  state: "available",
}, { provider: awsProvider });

export const tags = { Project: vars.name, Account: callerIdentity.accountId };
const zones = tf.slice(availabilityZones.names, 0, vars.zone_count);

export const network = networkModule("network", {
  name: vars.name,
  cidr: "10.20.0.0/16",
  zones,
  tags,
}, { providers: [awsProvider] });

new aws.SecurityGroup("services", {
  name: `${vars.name}-services`,
  vpcId: network.vpcId,

  ingresses: tf.entries(vars.services).map(([ingressKey, ingress]) => ({
    description: ingressKey,
    protocol: "tcp",
    fromPort: ingress.port,
    toPort: ingress.port,
    cidrBlocks: [ingress.public ? "0.0.0.0/0" : network.cidr],
  })),

  tags,
}, { provider: awsProvider });

tf.forEach(vars.services, (key, service) =>
  new aws.CloudwatchLogGroup(`service[${tf.key(key)}]`, {
    name: `/${vars.name}/${key}`,
    retentionInDays: service.retention_days,
    tags: { ...tags, Service: key },
  }, { provider: awsProvider }),
);

// On ignore_changes: The on-call team edits this by hand.
export const alertsTopic = vars.alerts
  ? new aws.SnsTopic("alerts[0]", {
      name: `${vars.name}-alerts`,
    }, { provider: awsProvider, ignoreChanges: ["displayName"] })
  : undefined;
