import { randomUUID } from "node:crypto";
import { get, isKnown, unknown, type Value } from "@iac-interop/core-values";
import {
  asEntries,
  dynamicType,
  emptyBlock,
  equals,
  nullValue,
  objectValue,
  stringType,
  stringValue,
  type Block,
} from "@iac-interop/core-values/internal";
import type { Diagnosed } from "./diagnostics.ts";
import type { Provider, ProviderSchemas, ValueResponse } from "./provider.ts";
import { problem } from "./rules/shape.ts";

export const TERRAFORM_PROVIDER_SOURCE = "terraform.io/builtin/terraform";

const TYPE = "terraform_data";

const block: Block = {
  description: "Holds a value in state, and goes through the life cycle of a resource without managing anything.",
  blocks: new Map(),
  attributes: new Map([
    [
      "id",
      { type: stringType, computed: true, description: "Unique to this instance, and new after each replacement." },
    ],
    ["input", { type: dynamicType, optional: true, description: "The value to hold." }],
    [
      "output",
      { type: dynamicType, computed: true, description: "The value of `input`, unknown while that is changing." },
    ],
    [
      "triggers_replace",
      { type: dynamicType, optional: true, description: "A change to this value replaces the instance." },
    ],
  ]),
};

const schemas: ProviderSchemas = {
  provider: { version: 0, block: { attributes: new Map(), blocks: new Map() } },
  resources: new Map([[TYPE, { version: 0, block }]]),
  dataSources: new Map(),
  identities: new Map(),
  functions: new Map(),
  copies: new Map([[TYPE, new Map([["output", "input"]])]]),
};

const fine: Diagnosed = { diagnostics: [] };
const refuse = (summary: string): ValueResponse => ({ value: nullValue(), diagnostics: [problem([], summary)] });
const amend = (object: Value, changes: Record<string, Value>): Value =>
  objectValue([...asEntries(object), ...Object.entries(changes)]);

/** The provider that is built into Terraform, and so has no binary. It has one resource type, `terraform_data`. */
export const terraformProvider: Provider = {
  schemas: async () => schemas,
  validateConfig: async () => fine,
  configure: async () => fine,
  validateResource: async () => fine,

  async plan({ prior, proposed }) {
    if (proposed.isNull) return { ...fine, planned: proposed, requiresReplace: [] };
    const changed = (name: string): boolean =>
      !isKnown(get(proposed, name)) || !equals(get(prior, name), get(proposed, name));
    const input = get(proposed, "input");
    if (!prior.isNull && !changed("triggers_replace")) {
      return {
        ...fine,
        planned: changed("input") ? amend(proposed, { output: unknown(input.type) }) : proposed,
        requiresReplace: [],
      };
    }
    const output = input.isNull ? nullValue() : unknown(input.type);
    const planned = amend(proposed, { id: unknown(stringType, { notNull: true }), output });
    return { ...fine, planned, requiresReplace: prior.isNull ? [] : [["triggers_replace"]] };
  },

  async apply({ planned }) {
    if (planned.isNull) return { ...fine, state: planned };
    const settle = (name: string, value: Value): Value => (get(planned, name).known ? get(planned, name) : value);
    return {
      ...fine,
      state: amend(planned, {
        id: settle("id", stringValue(randomUUID())),
        output: settle("output", get(planned, "input")),
      }),
    };
  },

  read: async ({ state }) => ({ ...fine, state }),
  import: async ({ type, id }) => ({
    ...fine,
    imported: id === undefined ? [] : [{ type, state: amend(emptyBlock(block), { id: stringValue(id) }) }],
  }),
  upgrade: async ({ value, raw }) =>
    raw ? refuse(`This ${TYPE} has attributes other than id, input, output and triggers_replace`) : { ...fine, value },
  upgradeIdentity: async () => refuse(`${TYPE} has no identity`),

  validateDataSource: async () => fine,
  readDataSource: async ({ type }) => refuse(`The data source ${type} is not supported`),
  callFunction: async (name) => refuse(`The function ${name} is not supported`),
  stop: async () => {},
  close: async () => {},
};
