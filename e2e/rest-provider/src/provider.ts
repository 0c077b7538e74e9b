import { defineEphemeral, defineFunction, defineProvider, type LeaseContext } from "@iac-interop/core-resources";
import { t } from "@iac-interop/core-values";
import { Client } from "./client.ts";
import { hook } from "./hook.ts";

const session = defineEphemeral({
  description: "A short-lived token, which is revoked when the run ends.",
  inputs: { seconds: t.number().default(60) },
  outputs: { token: t.string() },
  async open({ seconds }, context: LeaseContext<Client>) {
    const { id, token } = (await context.config.send<{ id: string; token: string }>(
      "POST",
      "/sessions",
      context.signal,
    ))!;
    Object.assign(context.private, { id, renewIn: seconds * 500 });
    context.renewIn(context.private.renewIn);
    return { token };
  },
  async renew(context) {
    await context.config.send("PUT", `/sessions/${context.private.id}`, context.signal);
    context.renewIn(context.private.renewIn);
  },
  close: (context) => context.config.send("DELETE", `/sessions/${context.private.id}`, context.signal),
});

const hostOf = defineFunction({
  parameters: { hookUrl: t.string() },
  returns: t.string(),
  call: ({ hookUrl }) => new URL(hookUrl).host,
});

export default defineProvider({
  name: "hooks",
  version: "1.0.0",
  description: "Manages the webhooks of an example service.",
  config: {
    endpoint: t.string(),
    token: t.string().secret().optional().describe("By default, HOOKS_TOKEN in the environment."),
    extraHeaders: t.map(t.string()).default({}),
  },
  configure: ({ endpoint, token, extraHeaders }, { secret }) =>
    new Client(endpoint, { ...extraHeaders, authorization: token ?? secret(process.env.HOOKS_TOKEN ?? "") }),
  resources: { hook },
  ephemerals: { session },
  functions: { hostOf },
});
