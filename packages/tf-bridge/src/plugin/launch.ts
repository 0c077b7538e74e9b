import type { Provider } from "@iac-interop/core-resources";
import { leasesOn } from "@iac-interop/core-resources/internal";
import { impliedType } from "@iac-interop/core-values/internal";
import { dynamicValue } from "../codec/msgpack-encode.ts";
import { cacheEntry } from "../install/cache.ts";
import { ephemeralCalls, providerCalls } from "./calls.ts";
import { connect, type Connection } from "./connection.ts";
import { DESCRIPTION_FORMAT, fetchDescription, readDescription, type Description } from "./description.ts";
import type { Outgoing } from "./messages.ts";
import type { ProcessOptions } from "./process.ts";

export interface LaunchOptions extends ProcessOptions {
  /**
   * The binary's verified hash, as `findProvider` gives it. Its schemas are then cached, and once they are, the
   * provider starts only when a call needs it.
   */
  readonly hash?: string | undefined;
}

/** Runs a Terraform provider binary that speaks protocol 5 or 6. Call `close` when done with it. */
export async function launchProvider(binary: string, options: LaunchOptions = {}): Promise<Provider> {
  let started: Promise<Connection> | undefined;
  let closed: Promise<void> | undefined;
  const leases = leasesOn(
    ephemeralCalls(
      () => description.schemas,
      async (rpc, request) => (await (ready ??= prepare())).call(rpc, request),
    ),
  );
  const start = (): Promise<Connection> => (started ??= connect(binary, options));
  const close = (): Promise<void> =>
    (closed ??= Promise.resolve(started).then(
      async (running) => {
        await leases.close();
        await running?.close();
      },
      () => {},
    ));

  const cache = options.hash === undefined ? undefined : cacheEntry(DESCRIPTION_FORMAT, options.hash, options.env);
  const cached = await cache?.read();
  let description: Description;
  try {
    const bytes = cached ?? (await fetchDescription(await start()));
    description = readDescription(bytes);
    // In the old SDK, a setting is required only while its environment variable is unset. Such a schema is asked for each time.
    const isFixed = ![...description.schemas.provider.block.attributes.values()].some(({ required }) => required);
    if (!cached && isFixed) await cache?.write(bytes);
  } catch (error) {
    await close();
    throw error;
  }

  let ready: Promise<Connection> | undefined;
  async function prepare(): Promise<Connection> {
    const running = await start();
    if (cached && !description.schemaOptional) await running.fetch("schema");
    return running;
  }

  const provider = (meta?: Outgoing<"DynamicValue">): Provider => ({
    ...providerCalls(
      description,
      async (rpc, request) => {
        if (closed) throw new Error("The provider has been closed");
        return (await (ready ??= prepare())).call(rpc, request);
      },
      meta,
    ),
    openEphemeral: leases.open,
    withMeta: (value) => provider(dynamicValue(value, impliedType(description.schemas.meta!.block))),
    async stop() {
      // One that has not started, or has died, has nothing in flight.
      const answer = await started?.then((running) => running.call("stop", {})).catch(() => undefined);
      if (answer?.error) throw new Error(`The provider could not stop: ${answer.error}`);
    },
    close,
  });
  return provider();
}
