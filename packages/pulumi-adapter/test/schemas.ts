import {
  dynamicType,
  listType,
  mapType,
  numberType,
  objectType,
  setType,
  stringType,
} from "@iac-interop/core-values/internal";

/** A block from optional attributes, each a type or a whole attribute. */
export function block(attributes, blocks = {}) {
  const entries = Object.entries(attributes).map(([name, a]) => [name, "kind" in a ? { type: a, optional: true } : a]);
  return { attributes: new Map(entries), blocks: new Map(Object.entries(blocks)) };
}

export const server = block(
  {
    id: { type: stringType, computed: true },
    serial: numberType,
    tag: listType(stringType),
    tags: mapType(stringType),
    tags_all: { type: mapType(stringType), computed: true },
    password: { type: stringType, optional: true, sensitive: true },
    document: dynamicType,
    route: listType(
      objectType([
        ["cidr_block", stringType],
        ["hop", setType(numberType)],
      ]),
    ),
  },
  {
    root_disk: { nesting: "list", maxItems: 1, block: block({ size_gb: numberType }) },
    rule: { nesting: "set", block: block({ from_port: numberType }) },
    timeouts: { nesting: "single", block: block({ create: stringType }) },
    step: { nesting: "list", block: block({ with_args: dynamicType }) },
  },
);
