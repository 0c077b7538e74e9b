import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { decodeJson, decodeMsgpack, encodeJson, encodeMsgpack, typeFromJson } from "@iac-interop/tf-bridge";

const titles = {
  msgpackDecode: "msgpack decode",
  msgpackEncode: "msgpack encode",
  jsonDecode: "JSON decode",
  jsonEncode: "JSON encode",
} as const;

/** In MB/s. */
type Rates = Record<keyof typeof titles, number>;

export interface Comparison {
  readonly work: string;
  readonly ours: number;
  readonly peer: number;
}

/** As many as the peer runs, and like it with no warming up. */
const ROUNDS = 5;

function buildPeer(dir: string): string {
  const binary = join(dir, process.platform === "win32" ? "cty-peer.exe" : "cty-peer");
  const cwd = fileURLToPath(new URL("../cty-peer", import.meta.url));
  try {
    execFileSync("go", ["build", "-buildvcs=false", "-o", binary, "."], { cwd, stdio: "inherit" });
  } catch (cause) {
    throw new Error("The benchmark needs Go on PATH, to build its go-cty peer.", { cause });
  }
  return binary;
}

/** Like the peer: from bytes to a value and back to bytes, with a collection before each timing, and the median kept. */
function measureOurs(dir: string): Rates {
  const type = typeFromJson(JSON.parse(readFileSync(join(dir, "type.json"), "utf8")));
  const packed = readFileSync(join(dir, "payload.msgpack"));
  const plain = readFileSync(join(dir, "payload.json"));
  const samples: Record<keyof Rates, number[]> = {
    msgpackDecode: [],
    msgpackEncode: [],
    jsonDecode: [],
    jsonEncode: [],
  };

  function timed<T>(name: keyof Rates, size: number, work: () => T): T {
    globalThis.gc!();
    const start = performance.now();
    const result = work();
    samples[name].push(size / 1000 / (performance.now() - start));
    return result;
  }

  for (let round = 0; round < ROUNDS; round++) {
    let value = timed("msgpackDecode", packed.length, () => decodeMsgpack(packed, type));
    const packedAgain = timed("msgpackEncode", packed.length, () => encodeMsgpack(value, type));
    value = timed("jsonDecode", plain.length, () => decodeJson(plain.toString(), type));
    const plainAgain = timed("jsonEncode", plain.length, () => Buffer.from(encodeJson(value, type)));
    if (!packed.equals(packedAgain) || !plain.equals(plainAgain)) throw new Error("Our bytes differ from go-cty's.");
  }
  const medians = Object.entries(samples).map(([name, rates]) => [name, rates.sort((a, b) => a - b)[ROUNDS >> 1]]);
  return Object.fromEntries(medians) as Rates;
}

/** Runs go-cty's codecs and then ours over one payload, which the peer writes into `dir`. */
export function compareCodecs(dir: string): Comparison[] {
  const binary = buildPeer(dir);
  execFileSync(binary, ["make", dir]);
  const peer = JSON.parse(execFileSync(binary, ["bench", dir], { encoding: "utf8" })) as Rates;
  const ours = measureOurs(dir);
  return (Object.keys(titles) as (keyof Rates)[]).map((name) => ({
    work: titles[name],
    ours: ours[name],
    peer: peer[name],
  }));
}
