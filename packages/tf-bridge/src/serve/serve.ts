import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import type { AddressInfo, Server } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Provider } from "@iac-interop/core-resources";
import { claimStdout, holdStdout } from "@iac-interop/core-resources/internal";
import { certificateBytes, makeCredentials } from "../plugin/certificate.ts";
import { MAGIC_COOKIE } from "../plugin/handshake.ts";
import { providerMethods } from "./answers.ts";
import { grpcServer } from "@iac-interop/core-resources/internal/grpc";

const startedByEngine = (): boolean => process.env.TF_PLUGIN_MAGIC_COOKIE === MAGIC_COOKIE;
if (startedByEngine()) holdStdout();

/** The longest folder name that leaves room for a socket's path on every system. */
const MAX_SOCKET_DIR = 80;
const ORPHAN_CHECK_MS = 1000;

/** Gives the network and the address, as the handshake has them. */
async function listen(server: Server): Promise<string> {
  const parent = process.env.PLUGIN_UNIX_SOCKET_DIR ?? tmpdir();
  if (process.platform === "win32" || Buffer.byteLength(parent) > MAX_SOCKET_DIR) {
    await once(server.listen(0, "127.0.0.1"), "listening");
    return `tcp|127.0.0.1:${(server.address() as AddressInfo).port}`;
  }
  // Only its owner can enter this folder.
  const dir = mkdtempSync(join(parent, "plugin"));
  process.on("exit", () => rmSync(dir, { recursive: true, force: true }));
  await once(server.listen(join(dir, "socket")), "listening");
  return `unix|${join(dir, "socket")}`;
}

/** The provider's address in `--debug ADDRESS`, with which its author starts it by hand. */
const debugAddress = (): string | undefined => (process.argv[2] === "--debug" ? process.argv[3] : undefined);

/** The shell line that sends the engine's commands to this process, in place of one that they start. */
function reattachLine(source: string, listening: string): string {
  const [Network, String] = listening.split("|");
  const plugin = { Protocol: "grpc", ProtocolVersion: 6, Pid: process.pid, Test: true, Addr: { Network, String } };
  return `export TF_REATTACH_PROVIDERS='${JSON.stringify({ [source]: plugin }).replaceAll("'", "\\u0027")}'`;
}

function refusal(): string | undefined {
  if (!startedByEngine() && !debugAddress())
    return "This is a provider plugin, which Terraform or OpenTofu starts. To run it by hand, add --debug HOST/NAMESPACE/NAME.";
  const offered = process.env.PLUGIN_PROTOCOL_VERSIONS?.split(",");
  return offered && !offered.includes("6") ? "This provider needs Terraform 1.0 or later, or OpenTofu." : undefined;
}

/**
 * Makes this process a provider plugin for Terraform and OpenTofu. Call it from an executable named
 * `terraform-provider-<name>`. Whatever is printed goes to the engine's log, and the process ends when the engine does.
 */
export async function serveProvider(source: Provider | Promise<Provider>): Promise<void> {
  const print = claimStdout();
  const refused = refusal();
  if (refused) {
    console.error(refused);
    process.exit(1);
  }
  const provider = await source;
  if (typeof provider?.schemas !== "function") throw new TypeError("serveProvider takes what defineProvider returns");

  const end = (): Promise<never> =>
    provider.close().then(
      () => process.exit(),
      () => process.exit(1),
    );
  const methods = providerMethods(provider, await provider.schemas());
  // The engine takes a dropped connection for success.
  methods.set("/plugin.GRPCController/Shutdown", end);
  const client = process.env.PLUGIN_CLIENT_CERT;
  const tls = client ? { ...makeCredentials(), client: certificateBytes(client) } : undefined;
  const address = await listen(grpcServer(methods, tls));

  const debugged = debugAddress();
  // Ctrl-C reaches this process too. The engine asks it to stop, and then needs its answers.
  process.on("SIGINT", debugged ? end : () => {}).on("SIGTERM", end);
  // Ending here would lose every resource that is being created.
  process.on("unhandledRejection", (reason) =>
    console.error("[ERROR] A promise was rejected and not awaited:", reason),
  );
  if (debugged) return print(reattachLine(debugged, address));
  const engine = process.ppid;
  setInterval(() => process.ppid === engine || end(), ORPHAN_CHECK_MS).unref();

  const certificate = tls ? certificateBytes(tls.certificate).toString("base64").replace(/=+$/, "") : "";
  print(`1|6|${address}|grpc|${certificate}`);
}
