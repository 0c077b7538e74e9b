import * as aws from "./sdks/aws/index.ts";
import * as random from "./sdks/random/index.ts";
import * as tls from "./sdks/tls/index.ts";
import { vars } from "./variables.ts";

export const randomProvider = new random.Provider("random", {});
export const tlsProvider = new tls.Provider("tls", {});

export const awsProvider = new aws.Provider("aws", {
  region: vars.region,
  s3UsePathStyle: true,
  httpProxy: vars.proxy,
  httpsProxy: vars.proxy,

  defaultTags: [
    {
      tags: { ManagedBy: "platform" },
    },
  ],
});

// Backups are kept on another continent.
export const backupProvider = new aws.Provider("aws.backup", {
  region: "eu-west-1",
  s3UsePathStyle: true,
  httpProxy: vars.proxy,
  httpsProxy: vars.proxy,
});
