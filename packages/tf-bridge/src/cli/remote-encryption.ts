import type { Body } from "@iac-interop/hcl";
import type { Block } from "@iac-interop/hcl/internal";
import { blocksOf } from "../install/literal.ts";

/**
 * Turns OpenTofu's `encryption` settings for a root into those that open the state which its data source `name` reads.
 * Each of `texts` is the body of such a block, and a later one wins. The result has a text for each, and is undefined
 * if `remote_state_data_sources` has no method for that name.
 */
export async function encryptionFor(name: string, texts: readonly string[]): Promise<string[] | undefined> {
  if (!texts.some((text) => text.includes("remote_state_data_sources"))) return undefined;
  const { parseBody, parseJsonBody, printBody } = await import("@iac-interop/hcl");
  const bodies = texts.map((text) => {
    if (!/^\s*\{/.test(text)) return parseBody(text, "encryption");
    const file = parseJsonBody(`{"terraform": {"encryption": ${text}}}`, "encryption", () => undefined);
    return blocksOf(blocksOf(file, "terraform")[0]!.body, "encryption")[0]!.body;
  });
  const entries = bodies.flatMap((body) => blocksOf(body, "remote_state_data_sources"));
  const last = (type: string, fits: (block: Block) => boolean): Block | undefined =>
    entries.flatMap(({ body }) => blocksOf(body, type)).findLast(fits);
  const chosen =
    last("remote_state_data_source", ({ labels }) => labels[0]!.replaceAll(".module.", ".") === name) ??
    last("default", () => true);
  const keys = (body: Body): Block[] => [...blocksOf(body, "key_provider"), ...blocksOf(body, "method")];
  return (
    chosen &&
    bodies.map((body, i) =>
      printBody({ ...body, items: [...keys(body), ...(i === 0 ? [{ ...chosen, type: "state", labels: [] }] : [])] }),
    )
  );
}
