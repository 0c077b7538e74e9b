import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join, posix, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { ValueError } from "@iac-interop/core-values";
import {
  type AssetRule,
  type AssetText,
  type StoredAsset,
  takesContents,
} from "@iac-interop/pulumi-adapter/internal/state";
import type { Members } from "../../run/tar.ts";
import { isInFormat, pack } from "./archive.ts";

const sha256 = (bytes: Uint8Array): string => createHash("sha256").update(bytes).digest("hex");

function placeOf({ path, uri }: StoredAsset, dir: string): string | undefined {
  if (uri?.startsWith("file:")) return fileURLToPath(uri);
  return path === undefined ? undefined : resolve(dir, path);
}

/** Why an asset's contents cannot be had as they were deployed, if they cannot. `dir` is where its paths start. */
export function assetFaults(asset: StoredAsset, dir: string): { fault: string; advice: string }[] {
  if (asset.assets) return [...asset.assets.values()].flatMap((each) => assetFaults(each, dir));
  const place = placeOf(asset, dir);
  const remote = {
    fault: "comes from a URL, and nothing is downloaded",
    advice: "Make it a file, and run `pulumi up`.",
  };
  if (place === undefined) return asset.uri ? [remote] : [];
  const stats = statSync(place, { throwIfNoEntry: false });
  if (!stats) return [{ fault: `is made from ${place}, which is gone`, advice: "Put it back." }];
  const fault = `is made from ${place}, which has changed since it was deployed`;
  const changed = stats.isFile() && asset.hash !== undefined && sha256(readFileSync(place)) !== asset.hash;
  return changed ? [{ fault, advice: "Run `pulumi up`, or put it back." }] : [];
}

/** As Pulumi does, it follows links to files, and not those to folders. */
function folderMembers(dir: string, under: string): Members {
  return readdirSync(dir, { withFileTypes: true }).flatMap((entry): Members => {
    const [path, name] = [join(dir, entry.name), posix.join(under, entry.name)];
    if (entry.isDirectory()) return entry.name === ".pulumi" ? [] : folderMembers(path, name);
    const stats = statSync(path);
    return stats.isFile() ? [[name, readFileSync(path), stats.mode]] : [];
  });
}

function membersOf(asset: StoredAsset, dir: string, under: string): Members {
  if (!asset.archive) return [[under, contentsOf(asset, dir), 0o100644]];
  if (asset.assets) return [...asset.assets].flatMap(([name, each]) => membersOf(each, dir, posix.join(under, name)));
  const place = placeOf(asset, dir);
  if (place === undefined) return [];
  if (statSync(place).isDirectory()) return folderMembers(place, under);
  throw new ValueError(
    "inexact",
    `the archive ${basename(place)} would have to be repacked; unpack it, and use the folder`,
  );
}

function contentsOf(asset: StoredAsset, dir: string): Uint8Array {
  const place = placeOf(asset, dir);
  return place === undefined ? Buffer.from(asset.text ?? "") : readFileSync(place);
}

/** An archive's file is taken as it is. A folder, or a list of assets, is packed as Pulumi packed it for each update. */
function packed(
  asset: StoredAsset,
  dir: string,
  { format }: AssetRule,
): { bytes: Uint8Array; name: string; made: boolean } {
  const place = placeOf(asset, dir);
  const isFile = place !== undefined && statSync(place).isFile();
  if (!asset.archive || (isFile && isInFormat(place, format)))
    return { bytes: contentsOf(asset, dir), name: place ? basename(place) : "text", made: false };
  const members = membersOf(asset, dir, ".").sort(([a], [b]) => (a < b ? -1 : 1));
  const { bytes, extension } = pack(members, format);
  return { bytes, name: (place ? basename(place) : "archive") + extension, made: true };
}

export interface AssetFile {
  readonly bytes: Uint8Array;
  readonly hash: string | undefined;
  /** It was packed from a folder or a list, and is not a copy. */
  readonly made: boolean;
}

/** Gives each asset's text for Terraform, and puts in `files` each one that must be a file of the new project. */
export function assetCollector(dir: string, files: Map<string, AssetFile>): AssetText {
  const paths = new Map<string, string>();
  return (asset, rule) => {
    if (takesContents(rule)) {
      try {
        return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(packed(asset, dir, rule).bytes);
      } catch (error) {
        if (!(error instanceof TypeError)) throw error;
        throw new ValueError("inexact", "this asset is not UTF-8 text, and Terraform's strings are");
      }
    }
    const key = JSON.stringify([rule.format, asset], (_, item: unknown) => (item instanceof Map ? [...item] : item));
    if (!paths.has(key)) {
      const { bytes, name, made } = packed(asset, dir, rule);
      const plain = name.replace(/[^\w.-]+/g, "_");
      let path = `assets/${plain}`;
      for (let n = 2; files.has(path); n++) path = `assets/${n}/${plain}`;
      files.set(path, { bytes, hash: asset.hash, made });
      paths.set(key, path);
    }
    return paths.get(key)!;
  };
}
