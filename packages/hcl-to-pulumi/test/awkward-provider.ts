import { t } from "@iac-interop/core-values";

export const schema = (attributes) => ({
  version: 0,
  block: { attributes: new Map(Object.entries(attributes)), blocks: new Map() },
});
export const awkward = schema({
  "a-b": { type: t.string(), optional: true, description: "Matches */* paths.\r\n*/ throw 1; /*\u2028" },
  ["__proto__"]: { type: t.tuple([t.number(), t.object({ "c d": t.bool() })]), computed: true },
  urn: { type: t.map(t.list(t.object({ e_f: t.dynamic() }))), required: true },
});
export const types = ["co_record", "co_promise", "co_provider", "co_index", "co_3d", "co_shape"];
export const co = {
  provider: schema({}),
  resources: new Map(types.map((type) => [type, awkward])),
  dataSources: new Map([["co", schema({})]]),
};
export const contents = { source: "example.test/acme/co", version: "1.0.0", resources: types, dataSources: ["co"] };
