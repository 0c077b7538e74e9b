import { isKnown, type Json, parseJson, unknown, type Value, valueFromJson } from "@iac-interop/core-values";
import {
  asString,
  dynamicType,
  listValue,
  objectType,
  objectValue,
  stringifyJson,
  stringType,
  valueToJson,
} from "@iac-interop/core-values/internal";
import { textValue } from "../eval/access.ts";
import { fail, param, type Definition, type Definitions } from "./define.ts";
import { decodeYaml } from "./yaml/decode.ts";
import { encodeYaml } from "./yaml/encode.ts";

export function decoder(decode: (text: string) => Value): Definition {
  return {
    parameters: [param("str", stringType)],
    returns: dynamicType,
    mayReturnNull: true,
    run: ([text]) => decode(asString(text!)),
  };
}

export function encoder(encode: (value: Value) => string): Definition {
  return {
    parameters: [param("value", dynamicType, { nullable: true })],
    returns: stringType,
    run: ([value]) => (isKnown(value!) ? textValue(encode(value!)) : unknown(stringType)),
  };
}

/** Escapes can spell text that is not in composed form, or half a surrogate pair. */
function composed(json: Json): Json {
  const clean = (text: string): string => text.toWellFormed().normalize("NFC");
  if (json instanceof Map) return new Map(Array.from(json, ([key, item]) => [clean(key), composed(item)]));
  return Array.isArray(json) ? json.map(composed) : typeof json === "string" ? clean(json) : json;
}

function csvRows(source: string): string[][] {
  const text = source.replace(/\r(?=\n|$)/g, "");
  const field = /(?:"([^"]*(?:""[^"]*)*)"|([^",\n]*))(,|\n+|$)/y;
  const rows: string[][] = [];
  for (field.lastIndex = text.search(/[^\n]|$/); field.lastIndex < text.length;) {
    const row: string[] = [];
    for (let more = true; more;) {
      const [, quoted, bare, end] = field.exec(text) ?? fail(`record ${rows.length + 1} has a misplaced quote`);
      row.push(bare ?? quoted!.replaceAll('""', '"'));
      more = end === ",";
    }
    rows.push(row);
  }
  return rows;
}

function decodeCsv(text: string): Value {
  const [header = fail("there is no header line"), ...rows] = csvRows(text);
  if (new Set(header).size < header.length) fail("two columns have the same name");
  const records = rows.map((row, index) => {
    if (row.length !== header.length)
      fail(`record ${index + 2} has ${row.length} fields, and the header ${header.length}`);
    return objectValue(header.map((name, i) => [name, textValue(row[i]!)]));
  });
  return listValue(records, objectType(header.map((name) => [name, stringType])));
}

export const structuredFunctions: Definitions = {
  csvdecode: decoder(decodeCsv),
  jsondecode: decoder((text) => valueFromJson(composed(parseJson(text)))),
  jsonencode: encoder((value) => stringifyJson(valueToJson(value))),
  yamldecode: decoder(decodeYaml),
  yamlencode: encoder(encodeYaml),
};
