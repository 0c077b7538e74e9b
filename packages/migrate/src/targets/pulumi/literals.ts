import { dirname } from "node:path";
import { gunzipSync } from "node:zlib";
import { MODULE_PACKAGES } from "@iac-interop/hcl-to-pulumi/internal";
import type { StackName } from "@iac-interop/pulumi-tf-host/internal";
import { parse } from "yaml";
import { LOCAL_STATE } from "../../engines/pulumi/backend.ts";
import { MANIFEST_FILE, REPORT_FILE } from "../../model/manifest.ts";
import type { WrittenFile } from "../../model/observation.ts";
import { filesIn } from "../../run/files.ts";
import { stackFile } from "./scaffold.ts";
import { homeOf } from "./sdks.ts";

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
  if (NO_VALUES.has(path) || /^sdks\/(?!modules\/.*\.ts$)/.test(path)) return [];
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

const isNotWritten = (path: string): boolean =>
  path === "node_modules" || path === ".git" || /^vendor\/iac-interop-.*\.tgz$/.test(path);

/** The files of a workspace that one stack has a part in. Other stacks may be writing theirs meanwhile. */
function* filesInWorkspace(dir: string, { project, stack }: StackName): Generator<AsyncIterable<[string, Buffer]>> {
  const isOthers = (path: string): boolean =>
    path.startsWith(".iac-interop") || (/^Pulumi\..+\.yaml/.test(path) && path !== stackFile({ stack }));
  const shared = ["modules/", `${MODULE_PACKAGES}/`, `${LOCAL_STATE}/.pulumi/stacks/${project}/${stack}.json`];
  yield filesIn(dir, (path) => isNotWritten(path) || isOthers(path));
  yield filesIn(
    dirname(dir),
    (path) =>
      !shared.some((each) => `${each}/`.startsWith(`${path}/`) || (each.endsWith("/") && path.startsWith(each))),
  );
}

/** Every file of a project but its packages. If it stands beside others, what they share counts too. */
export async function* writtenFiles(dir: string, hasSiblings: boolean, stack: StackName): AsyncGenerator<WrittenFile> {
  const isOutsideState = (path: string): boolean => path.split("/")[0] !== LOCAL_STATE;
  const own = [filesIn(dir, isNotWritten), ...(hasSiblings ? [filesIn(dirname(dir), isOutsideState)] : [])];
  for (const files of homeOf(dir) === dir ? own : filesInWorkspace(dir, stack)) {
    for await (const [path, bytes] of files) {
      const text = new TextDecoder().decode(
        path.startsWith(LOCAL_STATE) && path.endsWith(".gz") ? gunzipSync(bytes) : bytes,
      );
      yield { path, text, literals: literalsOf(path, text) };
    }
  }
}
