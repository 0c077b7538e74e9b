import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { parse } from "yaml";
import { MANIFEST_FILE } from "../../record/manifest.ts";
import { REPORT_FILE } from "../../report/markdown.ts";
import type { WrittenFile } from "../../model/observation.ts";
import { LOCAL_STATE } from "../../engines/pulumi/backend.ts";

/** Files of names, versions and descriptions, in which a short text is there by chance. */
const NO_VALUES = new Set([
  "package.json",
  "package-lock.json",
  "tsconfig.json",
  "Pulumi.yaml",
  ".terraform.lock.hcl",
  MANIFEST_FILE,
  REPORT_FILE,
]);

/** The strings of a JSON tree, but for Pulumi's own bookkeeping and what is encrypted. */
function stringsIn(json: unknown): string[] {
  if (typeof json === "string") return [json];
  if (typeof json !== "object" || json === null || "secure" in json || "ciphertext" in json) return [];
  return Object.entries(json).flatMap(([key, item]) => (key.startsWith("__") ? [] : stringsIn(item)));
}

function literalsOf(path: string, text: string): string[] {
  if (NO_VALUES.has(path) || path.startsWith("sdks/")) return [];
  if (/^Pulumi\..+\.yaml$/.test(path))
    return stringsIn((parse(text, { schema: "failsafe" }) as { config?: unknown } | null)?.config);
  if (path.startsWith(`${LOCAL_STATE}/`)) {
    if (!/\/stacks\/.*\.json$/.test(path)) return [];
    type Stored = { checkpoint?: { latest?: { resources?: { inputs?: unknown; outputs?: unknown }[] } } };
    return ((JSON.parse(text) as Stored).checkpoint?.latest?.resources ?? []).flatMap(({ inputs, outputs }) =>
      stringsIn([inputs, outputs]),
    );
  }
  const quoted = /\.ts$/.test(path)
    ? [...text.matchAll(/(["'`])((?:\\.|(?!\1)[^\\\n])*)\1/g)].map((match) => match[2]!)
    : [];
  return [text.trim(), ...quoted];
}

/** Every file of a project but for its installed and vendored packages, one at a time. */
export async function* writtenFiles(out: string, folder = ""): AsyncGenerator<WrittenFile> {
  for (const entry of await readdir(join(out, folder), { withFileTypes: true })) {
    const path = folder + entry.name;
    if (path === "node_modules" || path === ".git" || /^vendor\/iac-interop-.*\.tgz$/.test(path)) continue;
    if (entry.isDirectory()) yield* writtenFiles(out, `${path}/`);
    if (!entry.isFile()) continue;
    const bytes = await readFile(join(out, path));
    const text = new TextDecoder().decode(
      path.startsWith(LOCAL_STATE) && path.endsWith(".gz") ? gunzipSync(bytes) : bytes,
    );
    yield { path, text, literals: literalsOf(path, text) };
  }
}
