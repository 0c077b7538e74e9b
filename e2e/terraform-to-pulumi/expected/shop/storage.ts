import { tf } from "@iac-interop/pulumi-tf-host/tf";
import * as aws from "./sdks/aws/index.ts";
import { bucketModule } from "./modules/bucket.ts";
import { network, tags } from "./main.ts";
import { awsProvider, backupProvider } from "./providers.ts";
import { name, services } from "./variables.ts";

export const assets = bucketModule("assets", {
  name: `${name}-assets`,
  tags,
}, { providers: [awsProvider] });

bucketModule("backups", {
  name: `${name}-backups`,
  versioned: true,
}, { providers: [backupProvider] });

// Each service reads this file when it starts.
new aws.S3Object("settings", {
  bucket: assets.id,
  key: "settings.ini",
  content: tf.tostring(
    tf.templatefile("./templates/settings.ini.tftpl", {
      services,
      subnets: network.subnetIds,
    }),
  ),
}, { provider: awsProvider });
