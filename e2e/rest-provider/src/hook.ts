import { checks, type Context, defineResource, timeouts } from "@iac-interop/core-resources";
import { t } from "@iac-interop/core-values";
import type { Client } from "./client.ts";

const sorted = (items: string[]): string => JSON.stringify(items.toSorted());

export const hook = defineResource({
  description: "A URL that the service calls when an event happens.",
  inputs: {
    url: t.string().equalWhen((a, b) => new URL(a).href === new URL(b).href),
    region: t.enum(["eu", "us"]).computed().replaceWhen(),
    events: t.list(t.string()).equalWhen((a, b) => sorted(a) === sorted(b)),
    retry: t.object({
      times: t.integer().validate(checks.range({ min: 0, max: 10 })),
      waitSeconds: t.integer().computed(),
    }),
    filter: t.blocks({ pattern: t.string(), filterId: t.string().computed() }),
    header: t.blockSet({ name: t.string(), value: t.string() }),
    signing: t.object({ key: t.string().secret().writeOnly(), keyVersion: t.integer() }).optional(),
    note: t.string().optional().deprecated("Notes are no longer shown."),
    timeouts: timeouts("create", "update"),
  },
  identity: ["id"],
  moveFrom: { hooks_webhook: (old) => ({ url: old.target }) },

  async create(inputs, { config: api, signal }: Context<Client>) {
    return (await api.send("POST", "/hooks", signal, inputs))!;
  },
  async read({ id }, { config: api, signal }) {
    const found = await api.send("GET", `/hooks/${id}`, signal);
    return found && { ...found, note: found.note };
  },
  async update(next, { config: api, signal }) {
    return (await api.send("PUT", `/hooks/${next.id}`, signal, next))!;
  },
  delete: ({ id }, { config: api, signal }) => api.send("DELETE", `/hooks/${id}`, signal),
});
