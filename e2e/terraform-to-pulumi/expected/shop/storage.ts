import { tf } from "@iac-interop/pulumi-tf-host/tf";
import * as aws from "./sdks/aws/index.ts";
import { bucketModule } from "./modules/bucket.ts";
import { network, tags } from "./main.ts";
import { awsProvider, backupProvider } from "./providers.ts";
import { vars } from "./variables.ts";

export const assets = bucketModule("assets", {
  name: `${vars.name}-assets`,
  tags,
}, { providers: [awsProvider] });

bucketModule("backups", {
  name: `${vars.name}-backups`,
  versioned: true,
}, { providers: [backupProvider] });

// Each service reads this file when it starts.
new aws.S3Object("settings", {
  bucket: assets.id,
  key: "settings.ini",
  content: tf.templatefile("./templates/settings.ini.tftpl", {
    services: vars.services,
    subnets: network.subnetIds,
  }),
}, { provider: awsProvider });
