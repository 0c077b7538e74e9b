import { constants, createHash, createPrivateKey, privateDecrypt, randomBytes } from "node:crypto";
import { asString, numberType, stringType, stringValue } from "@iac-interop/core-values/internal";
import { fromBase64, fromUtf8 } from "./bytes.ts";
import { fail, integer, param, textFunction, type Definitions } from "./define.ts";
import { library } from "./lazy.ts";
import { openSshKey } from "./openssh.ts";

const digest = (algorithm: string, encoding: "hex" | "base64") => (data: string | Uint8Array) =>
  createHash(algorithm).update(data).digest(encoding);

/** Each has a twin for files, whose name starts with "file". */
export const digests = Object.entries({
  md5: digest("md5", "hex"),
  sha1: digest("sha1", "hex"),
  sha256: digest("sha256", "hex"),
  sha512: digest("sha512", "hex"),
  base64sha256: digest("sha256", "base64"),
  base64sha512: digest("sha512", "base64"),
});

const NAMESPACES = new Map(
  Object.entries({ dns: 0, url: 1, oid: 2, x500: 4 }).map(([name, n]) => [name, `6ba7b81${n}9dad11d180b400c04fd430c8`]),
);

function formatUuid(bytes: Buffer): string {
  return bytes.toString("hex", 0, 16).replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

function uuidv5(namespace: string, name: string): string {
  const written = /^(?:urn:uuid:|\{(?=.*\}$))?([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})\}?$|^([\da-f]{32})$/i.exec(
    namespace,
  );
  const hex = NAMESPACES.get(namespace) ?? written?.[1]?.replaceAll("-", "") ?? written?.[2];
  if (!hex) fail("the namespace must be dns, url, oid, x500 or a UUID");
  const bytes = createHash("sha1").update(hex, "hex").update(name).digest();
  bytes[6] = (bytes[6]! & 0x0f) | 0x50;
  bytes[8] = (bytes[8]! & 0x3f) | 0x80;
  return formatUuid(bytes);
}

function rsaDecrypt(ciphertext: string, pem: string): string {
  const bytes = fromBase64(ciphertext);
  let block: Buffer;
  try {
    const key = pem.includes("BEGIN OPENSSH") ? openSshKey(pem) : createPrivateKey(pem);
    // Node refuses to remove PKCS #1 v1.5 padding itself, to protect servers from timing attacks.
    block = privateDecrypt({ key, padding: constants.RSA_NO_PADDING }, bytes);
  } catch {
    fail("the key is not an RSA private key that fits the ciphertext");
  }
  const end = block.indexOf(0, 2);
  if (block.readUInt16BE() !== 2 || end < 10) fail("the key does not decrypt the ciphertext");
  return fromUtf8(block.subarray(end + 1), "the result");
}

export const cryptoFunctions: Definitions = {
  ...Object.fromEntries(digests.map(([name, run]) => [name, textFunction(["str"], run)])),
  bcrypt: {
    parameters: [param("str", stringType)],
    variadic: param("cost", numberType),
    returns: stringType,
    impure: true,
    run([text, costValue, extra]) {
      if (extra) fail("it takes at most 2 arguments");
      const cost = costValue ? integer(costValue, "the cost") : 0;
      if (cost > 31) fail("the cost must be at most 31");
      if (Buffer.byteLength(asString(text!)) > 72) fail("the text is longer than 72 bytes");
      const bcrypt = library("bcryptjs");
      return stringValue(
        bcrypt.hashSync(
          asString(text!),
          bcrypt.genSaltSync(cost < 4 ? 10 : cost).replace("$2b$", () => "$2a$"),
        ),
      );
    },
  },
  rsadecrypt: textFunction(["ciphertext", "privatekey"], rsaDecrypt),
  uuid: { ...textFunction([], () => formatUuid(randomBytes(16))), impure: true },
  uuidv5: textFunction(["namespace", "name"], uuidv5),
};
