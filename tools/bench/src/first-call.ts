// As little of a host as a call needs. `launchProvider` would add its own work, and a gRPC library's, to the time.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { connect } from "node:http2";
import { createInterface } from "node:readline";
import { connect as connectTls, createSecureContext } from "node:tls";
import { certificateBytes, makeCredentials } from "../../../packages/tf-bridge/dist/plugin/certificate.js";
import { MAGIC_COOKIE, parseHandshake } from "../../../packages/tf-bridge/dist/plugin/handshake.js";

const { certificate: cert, key } = makeCredentials();
// Made once, and with no authority, whose loading would be the host's time. The provider's certificate is compared.
const secureContext = createSecureContext({ ca: [], cert, key });
const EMPTY_MESSAGE = Buffer.alloc(5);

/** The milliseconds from a provider's spawn, through the handshake and mutual TLS, until its schemas have come back. */
export async function firstCall(executable: string): Promise<number> {
  const env = { ...process.env, TF_PLUGIN_MAGIC_COOKIE: MAGIC_COOKIE, PLUGIN_CLIENT_CERT: cert };
  const start = performance.now();
  const child = spawn(executable, { env, stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(child, "exit");
  try {
    const [line] = await Promise.race([once(createInterface(child.stdout), "line"), exited]);
    const { target, certificate } = parseHandshake(String(line));
    const path = target.replace("unix:", "");
    const socket = connectTls({ path, secureContext, rejectUnauthorized: false, ALPNProtocols: ["h2"] });
    await once(socket, "secureConnect");
    if (!socket.getPeerX509Certificate()?.raw.equals(certificateBytes(certificate))) {
      throw new Error("The provider does not hold the certificate of its handshake.");
    }
    const session = connect("https://localhost", { createConnection: () => socket });
    const call = session.request({ ":method": "POST", ":path": "/tfplugin6.Provider/GetProviderSchema" });
    const answer = Buffer.concat(await call.end(EMPTY_MESSAGE).toArray());
    const time = performance.now() - start;
    session.destroy();
    if (!answer.includes("bench_resource")) throw new Error("The provider did not answer with its schemas.");
    return time;
  } finally {
    child.kill();
    await exited;
  }
}
