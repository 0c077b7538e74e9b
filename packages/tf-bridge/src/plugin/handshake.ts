import { certificatePem } from "./certificate.ts";

export type Protocol = 5 | 6;

/** Tells a provider that a host started it, and not a person. */
export const MAGIC_COOKIE = "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2";

export interface Handshake {
  readonly protocol: Protocol;
  /** A gRPC target. */
  readonly target: string;
  /** PEM. */
  readonly certificate: string;
}

/** Reads the first line that a provider prints: `1|5|unix|PATH|grpc|CERTIFICATE`. */
export function parseHandshake(line: string): Handshake {
  const [core, version, network, address, transport, certificate] = line.trim().split("|");
  if (core !== "1" || !address) throw new Error("its first line of output is not a plugin handshake");
  // Providers answer with their own version even when it was not offered.
  const protocol = Number(version);
  if (transport !== "grpc" || (protocol !== 5 && protocol !== 6)) {
    throw new Error(`it speaks plugin protocol ${version}, and only 5 and 6 are supported`);
  }
  if (!certificate) throw new Error("it does not offer mutual TLS");
  return {
    protocol,
    target: network === "unix" ? `unix:${address}` : address,
    certificate: certificatePem(Buffer.from(certificate, "base64")),
  };
}
