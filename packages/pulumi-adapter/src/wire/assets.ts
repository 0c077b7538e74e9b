import { ValueError } from "@iac-interop/core-values";
import type { AssetRule } from "../state/mapping.ts";
import { SIGNATURE_KEY, type Wire, type WireObject } from "./wire.ts";

export const ASSET_SIGNATURE = "c44067f5952c0a294b673a41bacd8c17";
export const ARCHIVE_SIGNATURE = "0def7320c3a5731c473e5ecbe6d01bc7";

/** The asset or archive that stands for an attribute's text, which is a path or the contents. It has no hash yet. */
export function assetOf(text: string, { kind }: AssetRule): WireObject {
  if (kind === 0) return { [SIGNATURE_KEY]: ASSET_SIGNATURE, path: text };
  if (kind === 1) return { [SIGNATURE_KEY]: ASSET_SIGNATURE, text };
  if (kind === 2 && /\.(zip|jar|tar|tgz|tar\.gz)$/.test(text))
    return { [SIGNATURE_KEY]: ARCHIVE_SIGNATURE, path: text };
  throw new ValueError("inexact", "Pulumi's provider takes only a file named .zip, .jar, .tar, .tgz or .tar.gz here");
}

/** The inverse of `assetOf`. */
export function assetContent({ path, text }: WireObject): Wire {
  if (path !== undefined || text !== undefined) return path ?? text!;
  throw new ValueError("inexact", "this asset has neither a path nor a text for Terraform's attribute");
}
