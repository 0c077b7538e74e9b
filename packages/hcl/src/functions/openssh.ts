import { createPrivateKey, type KeyObject } from "node:crypto";

/** Takes the fields of OpenSSH's wire format, each of which starts with its length, from the start of some bytes. */
function fieldsOf(bytes: Buffer, count: number): [Buffer[], rest: Buffer] {
  const fields: Buffer[] = [];
  for (let end; fields.length < count; bytes = bytes.subarray(end))
    fields.push(bytes.subarray(4, (end = 4 + bytes.readUInt32BE())));
  return [fields, bytes];
}

/** An RSA key in OpenSSH's own format, which Node cannot read. It throws for any other key, or an encrypted one. */
export function openSshKey(pem: string): KeyObject {
  const bytes = Buffer.from(pem.replace(/-----.*?-----/g, ""), "base64");
  // After the cipher, the key derivation and its options come a count, the public key and the private one.
  const [, rest] = fieldsOf(bytes.subarray("openssh-key-v1\0".length), 3);
  const [[, secret]] = fieldsOf(rest.subarray(4), 2);
  const [[, ...numbers]] = fieldsOf(secret!.subarray(8), 7);
  const [n, e, d, qi, p, q] = numbers.map((each) => BigInt(`0x${each.toString("hex")}`)) as [
    bigint,
    bigint,
    bigint,
    bigint,
    bigint,
    bigint,
  ];
  const encode = (value: bigint): string =>
    Buffer.from(value.toString(16).replace(/^(?=.(..)*$)/, "0"), "hex").toString("base64url");
  const parts = Object.entries({ n, e, d, p, q, qi, dp: d % (p - 1n), dq: d % (q - 1n) });
  return createPrivateKey({
    format: "jwk",
    key: { kty: "RSA", ...Object.fromEntries(parts.map(([name, value]) => [name, encode(value)])) },
  });
}
