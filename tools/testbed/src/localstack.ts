import { once } from "node:events";
import { openSync, readFileSync } from "node:fs";
import { createServer, type AddressInfo } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import { engineFolder } from "./engines.ts";
import { quietEnv } from "./layout.js";
import { tempDir } from "./temp.ts";

export interface LocalStack {
  readonly endpoint: string;
  /** What sends the aws provider and the AWS SDK here. */
  readonly env: Record<string, string>;
  stop(): Promise<void>;
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** The variables for any endpoint that speaks for LocalStack. */
export function awsEnv(endpoint: string): Record<string, string> {
  return {
    AWS_ENDPOINT_URL: endpoint,
    AWS_ACCESS_KEY_ID: "test",
    AWS_SECRET_ACCESS_KEY: "test",
    AWS_REGION: "us-east-1",
  };
}

interface AwsClientConfig {
  readonly endpoint: string;
  readonly region: string;
  readonly credentials: { readonly accessKeyId: string; readonly secretAccessKey: string };
}

/** The same for a client of the AWS SDK in this process. */
export function awsClientConfig(endpoint: string): AwsClientConfig {
  return { endpoint, region: "us-east-1", credentials: { accessKeyId: "test", secretAccessKey: "test" } };
}

async function isHealthy(endpoint: string): Promise<boolean> {
  return fetch(`${endpoint}/_localstack/health`).then(
    (response) => response.ok,
    () => false,
  );
}

/** LocalStack loads a service on its first call, and IAM can answer 501 to a second that comes meanwhile. */
async function loadIam(endpoint: string): Promise<void> {
  await fetch(endpoint, {
    method: "POST",
    headers: {
      authorization:
        "AWS4-HMAC-SHA256 Credential=test/20260101/us-east-1/iam/aws4_request, SignedHeaders=host, Signature=0",
    },
    body: new URLSearchParams({ Action: "ListRoles", Version: "2010-05-08" }),
  });
}

/** Starts LocalStack on loopback, or uses the one at LOCALSTACK_ENDPOINT. */
export async function startLocalStack(): Promise<LocalStack> {
  const given = process.env.LOCALSTACK_ENDPOINT;
  if (given) {
    if (!(await isHealthy(given)))
      throw new Error(`No LocalStack answers at ${given}. Start it, or unset LOCALSTACK_ENDPOINT.`);
    return { endpoint: given, env: awsEnv(given), stop: async () => {} };
  }
  const port = await freePort();
  const endpoint = `http://127.0.0.1:${port}`;
  const root = tempDir("localstack");
  const logFile = join(root, "localstack.log");
  const log = openSync(logFile, "w") as 1;
  const python = join(engineFolder("localstack"), "bin", "python");
  const child = execa(python, ["-m", "localstack.runtime.main"], {
    cwd: root,
    stdio: ["ignore", log, log],
    reject: false,
    env: {
      ...quietEnv,
      FILESYSTEM_ROOT: root,
      // Given a plain 127.0.0.1, it binds every address.
      GATEWAY_LISTEN: `[::ffff:127.0.0.1]:${port}`,
      LOCALSTACK_HOST: `127.0.0.1:${port}`,
      DNS_ADDRESS: "0",
      DISABLE_EVENTS: "1",
      SKIP_SSL_CERT_DOWNLOAD: "1",
      OVERRIDE_IN_DOCKER: "0",
      SQS_ENDPOINT_STRATEGY: "off",
    },
  });
  let ended = false;
  void child.then(() => (ended = true));
  const stop = async (): Promise<void> => {
    child.kill();
    await child;
  };
  for (const deadline = Date.now() + 240_000; !(await isHealthy(endpoint)); await sleep(250)) {
    if (!ended && Date.now() < deadline) continue;
    await stop();
    throw new Error(`LocalStack did not start:\n${readFileSync(logFile, "utf8")}`);
  }
  await loadIam(endpoint);
  return { endpoint, env: awsEnv(endpoint), stop };
}
