import { generateKeyPairSync, randomBytes, sign } from "node:crypto";

export interface Credentials {
  /** PEM. */
  readonly certificate: string;
  readonly key: string;
}

function der(tag: number, ...parts: Buffer[]): Buffer {
  const body = Buffer.concat(parts);
  const size = body.length;
  const length = size < 0x80 ? [size] : size < 0x100 ? [0x81, size] : [0x82, size >> 8, size & 0xff];
  return Buffer.concat([Buffer.from([tag, ...length]), body]);
}

const sequence = (...parts: Buffer[]): Buffer => der(0x30, ...parts);
const oid = (hex: string): Buffer => der(0x06, Buffer.from(hex, "hex"));
const extension = (id: string, value: Buffer): Buffer => sequence(oid(id), der(0x04, value));
const time = (ms: number): Buffer => der(0x18, Buffer.from(new Date(ms).toISOString().replace(/[-:T]|\.\d+/g, "")));

const DAY = 86_400_000;

export function certificatePem(bytes: Buffer): string {
  return `-----BEGIN CERTIFICATE-----\n${bytes.toString("base64").replace(/.{1,64}/g, "$&\n")}-----END CERTIFICATE-----\n`;
}

export function certificateBytes(pem: string): Buffer {
  return Buffer.from(pem.replace(/-----[A-Z ]+-----/g, ""), "base64");
}

/**
 * A self-signed certificate for one end of one plugin connection. An X.509 library would add 200 ms to every start.
 */
export function makeCredentials(): Credentials {
  const { publicKey, privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const ecdsaWithSha256 = sequence(oid("2a8648ce3d040302"));
  const localhost = Buffer.from("localhost");
  const commonName = sequence(der(0x31, sequence(oid("550403"), der(0x0c, localhost))));
  const subjectAltName = extension("551d11", sequence(der(0x82, localhost)));
  const serverAndClientAuth = extension("551d25", sequence(oid("2b06010505070301"), oid("2b06010505070302")));
  const version3 = der(0xa0, der(0x02, Buffer.from([2])));
  const signed = sequence(
    version3,
    der(0x02, Buffer.from([1]), randomBytes(15)),
    ecdsaWithSha256,
    commonName,
    sequence(time(Date.now() - DAY), time(Date.now() + 365 * DAY)),
    commonName,
    publicKey.export({ type: "spki", format: "der" }),
    der(0xa3, sequence(subjectAltName, serverAndClientAuth)),
  );
  const signature = der(0x03, Buffer.from([0]), sign("sha256", signed, privateKey));
  return {
    certificate: certificatePem(sequence(signed, ecdsaWithSha256, signature)),
    key: privateKey.export({ type: "pkcs8", format: "pem" }).toString(),
  };
}
