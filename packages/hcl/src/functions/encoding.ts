import { gunzipSync } from "node:zlib";
import { limits } from "../limits.ts";
import { fromBase64, fromUtf8 } from "./bytes.ts";
import { fail, refuse, textFunction, type Definitions } from "./define.ts";
import { gzip } from "./gzip/gzip.ts";
import { library } from "./lazy.ts";

/** The shapes of IANA's names. The library takes many others, such as "utf8" and "hex", which Terraform refuses. */
const IANA_NAME =
  /^(utf-8|utf-16(le|be)?|us-ascii|iso[-_]8859-\d+(:\d+)?|l(atin)?\d+|windows-\d+|(ibm|cp)[48]\d\d|koi8-[ru]|macintosh|shift_jis|euc-(jp|kr)|gbk|gb18030|big5|cs\w+|arabic|cyrillic|greek|hebrew)$/;

function encodingName(given: string): string {
  const name = given.trim().toLowerCase();
  if (/^(iso-2022-jp|hz-gb-2312|(ibm|cp)0?(037|1047|1140))$/.test(name))
    refuse(`the encoding ${name} is not supported`);
  const known = IANA_NAME.test(name) && library("iconv-lite").encodingExists(name);
  return known ? name : fail('the encoding is not one of the IANA names that Terraform supports, such as "UTF-16LE"');
}

function encodeText(text: string, name: string): Buffer {
  if (name === "utf-16") return encodeText(`\uFEFF${text}`, "utf-16be");
  const bytes = library("iconv-lite").encode(text, name);
  return decodeText(bytes, name) === text ? bytes : fail("the text has characters that the encoding lacks");
}

function decodeText(bytes: Buffer, name: string): string {
  if (name === "utf-16") {
    return decodeText(bytes, bytes[0] === 0xff && bytes[1] === 0xfe ? "utf-16le" : "utf-16be").replace(/^\uFEFF/, "");
  }
  const text = library("iconv-lite").decode(bytes, name, { stripBOM: false }).toWellFormed();
  return name.startsWith("utf-16") && bytes.length % 2 === 1 ? `${text}\uFFFD` : text;
}

function gunzip(bytes: Buffer): Buffer {
  try {
    return gunzipSync(bytes, { maxOutputLength: limits.fileSize });
  } catch (error) {
    return error instanceof RangeError
      ? refuse(`the result is past the limit of ${limits.fileSize} bytes`)
      : fail("the data is not valid gzip");
  }
}

export const encodingFunctions: Definitions = {
  base64decode: textFunction(["str"], (text) => fromUtf8(fromBase64(text), "the result")),
  base64encode: textFunction(["str"], (text) => Buffer.from(text).toString("base64")),
  base64gunzip: textFunction(["str"], (text) => fromUtf8(gunzip(fromBase64(text)), "the result")),
  base64gzip: textFunction(["str"], (text) => gzip(Buffer.from(text)).toString("base64")),
  textdecodebase64: textFunction(["source", "encoding"], (source, encoding) => {
    const text = decodeText(fromBase64(source), encodingName(encoding));
    return text.includes("\uFFFD") ? fail("the bytes are not text in that encoding") : text;
  }),
  textencodebase64: textFunction(["string", "encoding"], (text, encoding) =>
    encodeText(text, encodingName(encoding)).toString("base64"),
  ),
  urldecode: textFunction(["str"], (text) => {
    try {
      return decodeURIComponent(text.replaceAll("+", " "));
    } catch {
      return fail("the text has an escape that is not valid");
    }
  }),
  urlencode: textFunction(["str"], (text) =>
    encodeURIComponent(text.toWellFormed())
      .replace(/[!'()*]/g, (char) => `%${char.charCodeAt(0).toString(16).toUpperCase()}`)
      .replaceAll("%20", "+"),
  ),
};
