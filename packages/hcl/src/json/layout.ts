import type { Block as Schema } from "@iac-interop/core-values/internal";
import type { ResourceMode } from "../config/model.ts";
import type { Reading } from "./expression.ts";

/** JSON does not say what is a block and what an argument. A layout says it, for one kind of body. */
export interface Layout {
  readonly blocks?: Readonly<Record<string, BlockLayout>>;
  readonly readings?: Readonly<Record<string, Reading>>;
  /** How to read the arguments that `readings` does not name. They are templates unless it says otherwise. */
  readonly rest?: Reading;
  /** For a body that a provider describes. `block` is undefined when that provider's schema is not at hand. */
  readonly provided?: { readonly block: Schema | undefined; readonly what: string };
}

export interface BlockLayout {
  readonly labels: number;
  /** `provider` is the block's own `provider` argument, where it has one. */
  readonly body: (labels: readonly string[], provider: string | undefined) => Layout;
}

/** `provider` is the local name. */
export type LocalSchemas = (provider: string, kind: "provider" | ResourceMode, type: string) => Schema | undefined;

const fixed = (labels: number, layout: Layout = {}): BlockLayout => ({ labels, body: () => layout });
const PLAIN = fixed(0);
const DOCUMENTED = { description: "text", deprecated: "text" } as const;
const CONDITIONS = { precondition: PLAIN, postcondition: PLAIN };

const LIFECYCLE = fixed(0, { blocks: CONDITIONS, readings: { ignore_changes: "code", replace_triggered_by: "code" } });

const PROVISIONING = {
  connection: PLAIN,
  provisioner: fixed(1, { blocks: { connection: PLAIN, _: PLAIN }, readings: { when: "code", on_failure: "code" } }),
};

const BACKEND: Layout = { rest: "text", blocks: { workspaces: fixed(0, { rest: "text" }) } };

const ENCRYPTED: BlockLayout = {
  labels: 0,
  body: () => ({ readings: { method: "code" }, blocks: { fallback: ENCRYPTED } }),
};

export const SETTINGS = fixed(0, {
  rest: "text",
  readings: { experiments: "code", language: "code" },
  blocks: {
    required_providers: fixed(0, { rest: "text" }),
    provider_meta: fixed(1, { rest: "text" }),
    backend: fixed(1, BACKEND),
    cloud: fixed(0, BACKEND),
    encryption: fixed(0, {
      blocks: {
        key_provider: fixed(2),
        method: fixed(2),
        state: ENCRYPTED,
        plan: ENCRYPTED,
        remote_state_data_sources: fixed(0, {
          blocks: { default: ENCRYPTED, remote_state_data_source: { ...ENCRYPTED, labels: 1 } },
        }),
      },
    }),
  },
});

/** The blocks that a provider's schema gives a body: its own, and `dynamic` ones of each. */
export function providedBlock({ provided }: Layout, name: string): BlockLayout | undefined {
  if (!provided) return undefined;
  const inner = (type: string): Layout => ({
    provided: { ...provided, block: provided.block?.blocks.get(type)?.block ?? attributeAsBlock(provided.block, type) },
  });
  const nested = provided.block?.blocks.get(name);
  if (nested) return fixed(nested.nesting === "map" ? 1 : 0, inner(name));
  if (name === "_") return fixed(0, { provided });
  if (name !== "dynamic" || provided.block?.attributes.has(name)) return undefined;
  return {
    labels: 1,
    body: ([type]) => ({ readings: { iterator: "code" }, blocks: { content: fixed(0, inner(type!)) } }),
  };
}

/** A `dynamic` block may fill an older provider's list of objects, such as `ingress`. */
function attributeAsBlock(block: Schema | undefined, name: string): Schema | undefined {
  const type = block?.attributes.get(name)?.type;
  if ((type?.kind !== "list" && type?.kind !== "set") || type.element.kind !== "object") return undefined;
  const attributes = new Map(Array.from(type.element.attributes, ([key, member]) => [key, { type: member }]));
  return { attributes, blocks: new Map() };
}

export function fileLayout(schemas: LocalSchemas): Layout {
  const resource = (mode: ResourceMode): BlockLayout => ({
    labels: 2,
    body: ([type], provider = type!.split("_")[0]!) => ({
      readings: { provider: "code", depends_on: "code", count: "template", for_each: "template" },
      blocks: { lifecycle: LIFECYCLE, ...(mode === "managed" && PROVISIONING) },
      provided: { block: schemas(provider.split(/[.[]/)[0]!, mode, type!), what: type! },
    }),
  });
  return {
    blocks: {
      terraform: SETTINGS,
      variable: fixed(1, { rest: "text", readings: { type: "code" }, blocks: { validation: PLAIN } }),
      locals: PLAIN,
      output: fixed(1, { readings: { ...DOCUMENTED, depends_on: "code" }, blocks: CONDITIONS }),
      resource: resource("managed"),
      data: resource("data"),
      ephemeral: resource("ephemeral"),
      module: fixed(1, {
        readings: { version: "text", providers: "code", depends_on: "code" },
        blocks: { lifecycle: PLAIN, _: PLAIN },
      }),
      provider: {
        labels: 1,
        body: ([name]) => ({
          readings: { alias: "text", version: "text", for_each: "template" },
          provided: { block: schemas(name!, "provider", name!), what: `the provider ${name}` },
        }),
      },
      check: fixed(1, { blocks: { data: resource("data"), assert: PLAIN } }),
      moved: fixed(0, { rest: "code" }),
      import: fixed(0, { readings: { to: "code", provider: "code" } }),
      removed: fixed(0, { rest: "code", blocks: { lifecycle: PLAIN, ...PROVISIONING } }),
    },
  };
}
