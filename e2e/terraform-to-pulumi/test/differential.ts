// Holds `pulumi preview` of a migrated program against `tofu plan` of its source.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { terraformProvider } from "@iac-interop/core-resources";
import { parseAddress } from "@iac-interop/core-resources/internal";
import { reveal } from "@iac-interop/core-values";
import { formatPath, toJsWith } from "@iac-interop/core-values/internal";
import { resourceMapping } from "@iac-interop/pulumi-adapter/state";
import { fromWire, readSavedPlan } from "@iac-interop/pulumi-adapter/internal/state";
import { resourceUrn } from "@iac-interop/pulumi-tf-host/internal";
import { providerBinary, tempDir } from "@iac-interop/testbed";
import { launchProvider } from "@iac-interop/tf-bridge";

const UNKNOWN = Symbol("unknown");
const schemas = new Map();

async function schemaOf(pkg, type, env) {
  if (!schemas.has(pkg)) {
    const provider = pkg === "terraform" ? terraformProvider : await launchProvider(providerBinary(pkg), { env });
    schemas.set(pkg, await provider.schemas());
    await provider.close?.();
  }
  return schemas.get(pkg).resources.get(type).block;
}

/** A planned value of Pulumi's under Terraform's names. */
function asTerraform(js, type, mapping) {
  if (js === null || js === undefined || js === UNKNOWN || !mapping) return js ?? null;
  if (type.kind === "map")
    return Object.fromEntries(Object.entries(js).map(([key, item]) => [key, asTerraform(item, type.element, mapping)]));
  if (type.kind !== "object") return js.map((item) => asTerraform(item, type.element, mapping));
  return Object.fromEntries(
    Array.from(mapping.fields.values(), (field) => {
      const given = js[field.name] ?? null;
      return [
        field.terraform,
        asTerraform(field.flattened && given !== UNKNOWN ? (given ? [given] : []) : given, field.type, field.nested),
      ];
    }),
  );
}

/** The paths at which Pulumi does not plan what Terraform knows. */
function mismatches(wanted, unknown, got, type, path) {
  if (unknown === true) return [];
  if (typeof wanted !== "object" || wanted === null || typeof got !== "object" || got === null) {
    // Neither an empty list nor a null one is written for a flattened block, and a big number is text.
    const same =
      (wanted ?? null) === (got ?? null) ||
      (typeof wanted === "number" && got !== UNKNOWN && wanted === Number(got ?? NaN)) ||
      (wanted === null && isDeepStrictEqual(got, []));
    return same
      ? []
      : [`${formatPath(path)} is ${got === UNKNOWN ? "unknown" : JSON.stringify(got)}, not ${JSON.stringify(wanted)}`];
  }
  const member = (key) => type?.element ?? type?.attributes?.get(key);
  if (Array.isArray(wanted) && wanted.length !== got.length)
    return [`${formatPath(path)} has ${got.length} elements, not ${wanted.length}`];
  if (type?.kind === "set") {
    const lacking = wanted.filter(
      (item, i) => !got.some((other) => mismatches(item, unknown?.[i], other, type.element, path).length === 0),
    );
    return lacking.map((item) => `${formatPath(path)} lacks ${JSON.stringify(item)}`);
  }
  return [...new Set([...Object.keys(wanted), ...Object.keys(got)])].flatMap((key) =>
    mismatches(wanted[key], unknown?.[key], got[key], member(key), [...path, key]),
  );
}

const actionOfTerraform = (actions) => (actions.length > 1 ? "replace" : actions[0].replace("no-op", "same"));

function actionOfPulumi(steps) {
  if (steps.includes("replace")) return "replace";
  // A dependent that is deleted ahead of a replacement, and is then not declared again, is simply deleted.
  return steps.includes("delete-replaced") ? "delete" : steps.findLast((step) => step !== "refresh");
}

/** `variables` go to both sides. It gives Terraform's action for each instance, and all that Pulumi would do otherwise. */
export async function comparePlans(bench, { source, out, stack = "dev", variables = {}, env = {} }) {
  const dir = tempDir("plans");
  const settings = Object.entries(variables).map(
    ([name, value]) => `${name}=${typeof value === "string" ? value : JSON.stringify(value)}`,
  );
  await Promise.all([
    bench.run(source, "tofu", ["plan", `-out=${join(dir, "tofu")}`, ...settings.map((setting) => `-var=${setting}`)], {
      env,
    }),
    bench.run(out, "pulumi", [
      "preview",
      `--stack=${stack}`,
      "--show-secrets",
      `--save-plan=${join(dir, "pulumi")}`,
      ...settings.map((setting) => `--config=${setting}`),
    ]),
  ]);
  const changes =
    JSON.parse(await bench.run(source, "tofu", ["show", "-json", join(dir, "tofu")])).resource_changes ?? [];
  const planned = new Map(readSavedPlan(readFileSync(join(dir, "pulumi"), "utf8")));
  const project = [...planned.keys()][0].split("::")[1];

  const [actions, differences] = [{}, []];
  for (const { address, mode, type, provider_name, change } of changes.filter(({ mode }) => mode === "managed")) {
    const pkg = provider_name.split("/").at(-1);
    const urn = resourceUrn({ project, stack }, pkg, { ...parseAddress(address), mode });
    const twin = planned.get(urn);
    planned.delete(urn);
    actions[address] = actionOfTerraform(change.actions);
    const action = twin && actionOfPulumi(twin.steps);
    if (action !== actions[address]) differences.push(`${address}: ${action ?? "nothing"}, not ${actions[address]}`);
    if (action !== actions[address] || action === "delete") continue;
    const mapping = resourceMapping(pkg, type, await schemaOf(pkg, type, bench.env));
    const got = asTerraform(
      toJsWith(reveal(fromWire(twin.outputs)), () => UNKNOWN),
      mapping.type,
      mapping,
    );
    // Pulumi keeps its own `id` beside the outputs.
    if (mapping.names.has("id")) got.id = change.after.id;
    differences.push(
      ...mismatches(change.after, change.after_unknown, got, mapping.type, []).map((text) => `${address}: ${text}`),
    );
  }
  const extra = [...planned].filter(([urn, { goal }]) => goal?.custom && !urn.includes("pulumi:providers:"));
  return { actions, differences: [...differences, ...extra.map(([urn]) => `${urn} is in Pulumi only`)] };
}

export const changed = ({ actions }) =>
  Object.fromEntries(Object.entries(actions).filter(([, action]) => action !== "same"));
