// Format 1 of migration.json had three kinds, which are told apart by their keys. Each is turned into format 2 here.
// Nothing is validated in this file: a field that is missing or wrong fails the schema of format 2.
import { readFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { MANIFEST_FILE } from "../model/manifest.ts";
import { note, refusal } from "../text/diagnostics.ts";

type Fields = Record<string, unknown>;

const fieldsOf = (json: unknown): Fields => ({ ...(json as Fields | undefined) });

export const damagedManifest = (file: string, how: string): Error =>
  refusal("damaged-manifest", `${file} is damaged: ${how}.`, "Restore it from version control.");

export async function readManifestJson(file: string): Promise<Fields> {
  try {
    return fieldsOf(JSON.parse(new TextDecoder().decode(await readFile(file))));
  } catch (error) {
    throw damagedManifest(file, error instanceof SyntaxError ? "it is not valid JSON" : "it cannot be read");
  }
}

/** A stack that came from Terraform or cdktf. `project` is the manifest of the Pulumi project that it became. */
function stackOf(folder: unknown, { tool, lineage, serial, variables }: Fields, project: Fields): Fields {
  const { target, excusedEdges } = project;
  return { folder, engine: tool, revision: { lineage, serial }, variables, excusedEdges, target };
}

/** A cdktf app had a manifest of its own. Each of its Pulumi projects had another, and its Terraform projects had none. */
async function stackOfApp(out: string, { to, plaintext }: Fields, entry: Fields): Promise<Fields> {
  const project =
    to === "pulumi"
      ? await readManifestJson(join(out, String(entry.name), MANIFEST_FILE))
      : { target: { tool: entry.tool, project: entry.name, stack: "default", plaintext }, excusedEdges: {} };
  return stackOf(entry.name, entry, project);
}

export async function fromFormat1(out: string, old: Fields): Promise<Fields> {
  const source = fieldsOf(old.source);
  const diagnostics = Array.isArray(old.notes) && old.notes.map((text: string) => note("recorded", text));
  const common = { format: 2, source, diagnostics };
  if (Array.isArray(old.stacks)) {
    const stacks = await Promise.all(old.stacks.map((entry) => stackOfApp(out, old, fieldsOf(entry))));
    return { ...common, from: "cdktf", to: old.to, stacks };
  }
  if (old.addresses !== undefined) {
    const { addresses, plaintext } = old;
    const { tool } = fieldsOf(old.target);
    // The project's name was not recorded. A URN has it.
    const project = Object.keys(fieldsOf(addresses))[0]?.split("::")[1] ?? basename(String(source.absoluteDir));
    const target = { tool, project, stack: source.stack, plaintext };
    const stack = {
      folder: "",
      engine: tool,
      revision: { hash: source.hash },
      variables: {},
      addresses,
      excusedEdges: {},
      target,
    };
    return { ...common, from: "pulumi", to: "terraform", stacks: [stack] };
  }
  if (source.cdktfStack !== undefined)
    throw refusal(
      "part-of-app",
      `${out} is one stack of an app, whose stacks are verified together.`,
      `Name ${dirname(out)}.`,
    );
  return { ...common, from: "terraform", to: "pulumi", stacks: [stackOf("", source, old)] };
}
