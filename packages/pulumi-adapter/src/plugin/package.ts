// Pulumi's calls for a package as a whole: its configuration, its data sources and its schema.
import { configureProvider, type Provider, readData } from "@iac-interop/core-resources";
import { isKnown, type Value, ValueError } from "@iac-interop/core-values";
import { child, equals } from "@iac-interop/core-values/internal";
import { MIGRATED, toInputs, withoutSecretNulls } from "../state/inputs.ts";
import type { PackageLayout } from "../state/layout.ts";
import { ENGINE_KEYS, withReserved } from "../state/reserved.ts";
import { withParsedSettings } from "../state/settings.ts";
import { fromProperties } from "../wire/decode.ts";
import { toProperties } from "../wire/encode.ts";
import { holdsSecret, type WireObject } from "../wire/wire.ts";
import { type Diff, SAME } from "./diff.ts";
import { type Logger, runner } from "./report.ts";

function settings(inputs: WireObject, layout: PackageLayout): Value {
  return fromProperties(
    Object.fromEntries(Object.entries(inputs).filter(([key]) => !ENGINE_KEYS.includes(key))),
    layout.config,
  );
}

/** A provider's settings. As in Terraform, the provider gets them only when something uses it. */
export class Configuration {
  readonly #provider: Provider;
  readonly #layout: PackageLayout;
  readonly #logger: Logger;
  #given = { inputs: {} as WireObject, urn: "" };
  #isFromProgram = false;
  #applied: Promise<unknown> | undefined;

  constructor(provider: Provider, layout: PackageLayout, logger: Logger) {
    this.#provider = provider;
    this.#layout = layout;
    this.#logger = logger;
  }

  /** The settings as state holds them. The engine checks only those that come from the program. */
  check(given: WireObject, urn: string): WireObject {
    const layout = this.#layout;
    const inputs = withParsedSettings(given, layout.config, /::default(_\w+)?$/.test(urn));
    this.#isFromProgram = true;
    const own = Object.entries(inputs).filter(([key]) => ENGINE_KEYS.includes(key));
    return {
      ...toInputs(settings(inputs, layout), layout.schemas.provider.block, layout.config),
      ...Object.fromEntries(own),
    };
  }

  set(inputs: WireObject, urn: string): void {
    this.#given = { inputs, urn };
  }

  async apply(): Promise<void> {
    const { inputs, urn } = this.#given;
    const run = runner(this.#logger, urn, this.#layout.config);
    await (this.#applied ??= run(configureProvider(this.#provider, settings(inputs, this.#layout))));
  }

  /** Whether the settings are from state, and hold a credential. A migration cannot store an ephemeral one at all. */
  mayHaveExpired(): boolean {
    return !this.#isFromProgram && (holdsSecret(this.#given.inputs) || MIGRATED in this.#given.inputs);
  }
}

/** As in Terraform, no change to a provider's settings replaces a resource. */
export function diffConfig(oldInputs: WireObject, inputs: WireObject, layout: PackageLayout): Diff {
  const after = settings(inputs, layout);
  let before: Value;
  try {
    before = settings(oldInputs, layout);
  } catch (error) {
    // The old settings were for another version of the provider.
    if (error instanceof ValueError) return { action: "update", changes: [] };
    throw error;
  }
  const changes = [...layout.config.fields.values()].flatMap(({ terraform, name }) => {
    const [old, now] = [child(before, terraform)!, child(after, terraform)!];
    const kind = old.isNull ? "add" : now.isNull ? "delete" : "update";
    return isKnown(now) && equals(old, now) ? [] : [{ property: name, path: name, kind, replace: false } as const];
  });
  return changes.length > 0 ? { action: "update", changes } : SAME;
}

export async function invoke(
  provider: Provider,
  layout: PackageLayout,
  token: string,
  args: WireObject,
  logger: Logger,
): Promise<WireObject> {
  const { type, mapping } = layout.dataSources.byToken(token);
  const { value } = await runner(
    logger,
    "",
    mapping,
  )(readData(provider, { type, config: fromProperties(args, mapping) }));
  const properties = toProperties(withoutSecretNulls(value), mapping, "keep");
  return withReserved(properties, { secrets: Object.keys(properties).filter((key) => holdsSecret(properties[key])) });
}

/** As much of a package schema as `pulumi import` needs: which properties each resource has, and which are inputs. */
export function packageSchema({ name, schemas, resources }: PackageLayout, version: string): object {
  const any = { $ref: "pulumi.json#/Any" };
  const entries = Array.from(schemas.resources.keys(), (type) => {
    const { token, schema, mapping } = resources.byType(type);
    const fields = [...mapping.fields.values()].filter((field) => field.name !== "id");
    const inputs = fields.filter(({ terraform }) => {
      const attribute = schema.block.attributes.get(terraform);
      return !attribute || attribute.required || attribute.optional;
    });
    const [properties, inputProperties] = [fields, inputs].map((each) =>
      Object.fromEntries(each.map((field) => [field.name, any])),
    );
    return [token, { properties, inputProperties }];
  });
  return { name, version, meta: { moduleFormat: "(.*)(?:/[^/]*)" }, resources: Object.fromEntries(entries) };
}
