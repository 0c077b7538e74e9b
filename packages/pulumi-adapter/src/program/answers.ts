// What a program answers its plugins. `state/declaration.ts` says why they ask.
import { createHash } from "node:crypto";
import { fromJs, hasSecret, isKnown, reveal, toJs, type Value } from "@iac-interop/core-values";
import { child, equals, formatPath, type Path } from "@iac-interop/core-values/internal";
import * as pulumi from "@pulumi/pulumi";
import {
  type Declaration,
  type Forecast,
  inputsDigest,
  type Moment,
  type ProgramCalls,
  type Provisioner,
  type Watched,
} from "../state/declaration.ts";
import { toProvisioner } from "../state/local-command.ts";
import { conformField } from "../wire/conform.ts";
import { fromProperties } from "../wire/decode.ts";
import { fieldToWire, toWire } from "../wire/encode.ts";
import { escapeKey, UNKNOWN, type Wire, type WireObject, wireSecret } from "../wire/wire.ts";
import { type Declared, declaredOf, findDeclared, INSTANCE_KEY, isRemoved, type Run } from "./declarations.ts";
import { AFTER_APPLY, filled, foresight, holds, peek } from "./foresight.ts";
import { fromInput, isOutput, isPending } from "./inputs.ts";
import { readOutput, toOutput } from "./outputs.ts";
import { fieldOf, toPulumiForm } from "./properties.ts";

/** Each argument as Terraform's plan would have it. `encode` puts its filler for what cannot be told yet. */
async function foreseenArguments({ args, mapping, name }: Declared, only: (argument: unknown) => boolean) {
  const foresee = foresight();
  const given = Object.entries(args).filter(([, argument]) => argument !== undefined && only(argument));
  return Promise.all(
    given.map(async ([key, argument]) => {
      const [field, js] = [fieldOf(key, mapping, name), await foresee(argument)];
      function encode(filler: unknown): Wire | undefined {
        try {
          return fieldToWire(conformField(fromJs(filled(js, filler)), field), field);
        } catch {
          // If the real argument has this fault too, its registration reports it.
          return undefined;
        }
      }
      return { property: escapeKey(field.name), js, encode };
    }),
  );
}

async function plannedInputs(declared: Declared): Promise<WireObject> {
  const planned: WireObject = {};
  for (const { property, js, encode } of await foreseenArguments(declared, isPending)) {
    const wire = holds(js, AFTER_APPLY) ? encode(AFTER_APPLY) : undefined;
    // A foreseen value has lost its marks.
    if (wire !== undefined) planned[property] = wire === UNKNOWN ? wire : wireSecret(wire);
  }
  return planned;
}

const at = (value: Value | undefined, path: Path): Value | undefined =>
  path.reduce((parent, step) => parent && child(parent, step), value);

const watchedBy = ({ watches = [] }: Declared): { other: Declared; path: Path }[] =>
  watches.flatMap(({ resources, path }) =>
    resources.flatMap((resource) => declaredOf(resource) ?? []).map((other) => ({ other, path })),
  );

/** Terraform's rule: an update or a replacement counts, and a create does not. An attribute must be planned to differ. */
function triggeredBy(declared: Declared): string[] {
  return watchedBy(declared).flatMap(({ other: { name, plan }, path }) => {
    if (plan?.action !== "update" && plan?.action !== "replace") return [];
    if (path.length === 0) return [name];
    // With no old object to compare, the watcher is kept.
    if (!plan.prior) return [];
    const [before, after] = [at(plan.prior, path), at(plan.planned, path)];
    const isSame = before && after ? isKnown(after) && equals(before, after) : before === after;
    return isSame ? [] : [`${name}.${formatPath(path)}`];
  });
}

/** Terraform deletes first, so a failure cannot lose the replacement. With `create_before_destroy` it can, as here. */
async function watched(declared: Declared): Promise<Watched | undefined> {
  if (!declared.watches?.length || declared.opts.deleteBeforeReplace === false) return undefined;
  const entries = new Set<string>();
  let changedAt = 0;
  for (const { other, path } of watchedBy(declared)) {
    entries.add(`${other.token} ${other.name.replace(INSTANCE_KEY, "")} ${formatPath(path)}`);
    const { changed } = (await other.notes()) ?? {};
    const counts = path.length === 0 || (path.length === 1 && changed?.attributes.includes(path[0] as string));
    if (changed && counts) changedAt = Math.max(changedAt, changed.at);
  }
  return {
    list: createHash("sha256")
      .update([...entries].sort().join("\n"))
      .digest("hex")
      .slice(0, 12),
    changedAt,
  };
}

async function declaration(run: Run, declared: Declared): Promise<Declaration> {
  const { opts, properties, provisioners, importId } = declared;
  const sent = Object.entries(properties).map(async ([key, item]) => {
    const js = typeof item === "object" && item !== null && isOutput(item) ? (await readOutput(item)).js : item;
    return [key, js ?? null];
  });
  const id = importId === undefined ? undefined : await fromInput(importId);
  if (id && (!isKnown(id) || id.isNull)) throw new Error("The id to import must be known before the update runs.");
  return {
    ignoreChanges: opts.ignoreChanges ?? [],
    // In a preview the inputs have these unknowns already.
    planned: run.hasChanges && !pulumi.runtime.isDryRun() ? await plannedInputs(declared) : {},
    triggeredBy: triggeredBy(declared),
    watched: await watched(declared),
    isWatched: declared.isWatched ?? false,
    importId: id && (id.data instanceof Map ? toWire(reveal(id)) : String(toJs(reveal(id)))),
    provisions: (["create", "destroy"] as const).filter((moment) => provisioners?.[moment].length),
    digest: inputsDigest(Object.fromEntries(await Promise.all(sent)) as WireObject, opts.ignoreChanges),
  };
}

/** A condition is an Output among the dependencies. Until it has passed, its resource must stay as it is. */
async function hasPassed(dependsOn: unknown): Promise<boolean> {
  const conditions = [dependsOn].flat(Infinity).filter(isPending) as pulumi.Output<unknown>[];
  return (await Promise.all(conditions.map(peek))).every(Boolean);
}

async function forecast(declared: Declared): Promise<Forecast | undefined> {
  const { opts, resource } = declared;
  const sdk = resource as { __aliases?: unknown[]; __protect?: boolean };
  if (opts.deleteBeforeReplace === false || opts.import || sdk.__aliases?.length) return undefined;
  if (!(await hasPassed(opts.dependsOn))) return undefined;
  const [inputs, certain]: [WireObject, WireObject] = [{}, {}];
  for (const { property, js, encode } of await foreseenArguments(declared, () => true)) {
    const [full, least] = [encode(AFTER_APPLY), encode(null)];
    const isTold = full !== undefined && least !== undefined;
    // Without a sure unknown in it, an argument that is told in part is of no use.
    const counts = isTold && (holds(js, AFTER_APPLY) || JSON.stringify(full) === JSON.stringify(least));
    [inputs[property], certain[property]] = counts ? [full, least] : [UNKNOWN, null];
  }
  const ignoreChanges = opts.ignoreChanges ?? [];
  return { inputs, certain, ignoreChanges, triggeredBy: triggeredBy(declared), isProtected: sdk.__protect ?? false };
}

async function provisioners(
  declared: Declared,
  moment: Moment,
  given?: WireObject,
): Promise<Provisioner[] | undefined> {
  const { mapping } = declared;
  const all = declared.provisioners?.[moment] ?? [];
  if (!given && all.some((settings) => settings.length > 0)) return undefined;
  const self: Record<string, unknown> = {};
  const value = given && fromProperties(given, mapping);
  for (const field of value ? mapping.fields.values() : []) {
    const item = toPulumiForm(child(value!, field.terraform)!, field);
    self[field.name] = hasSecret(item) ? toOutput(item) : toJs(item);
    if (field.terraform === "id") self.id = self[field.name];
  }
  const settled = await Promise.all(all.map((settings) => fromInput(settings(self))));
  return settled.every(isKnown) ? settled.map(toProvisioner) : undefined;
}

export function answers(run: Run): ProgramCalls {
  const find = findDeclared.bind(undefined, run);
  return {
    async declaration(resource) {
      const declared = find(resource);
      return declared && declaration(run, declared);
    },
    async forecast(resource) {
      const declared = find(resource);
      if (declared) return forecast(declared);
      // The engine does not display an early delete by itself, and a preview must show this one.
      return isRemoved(run, resource) && !pulumi.runtime.isDryRun() ? "removed" : undefined;
    },
    hasBlock: async ({ token, name }, type) => run.byName.has(`${token} ${name}`) || run.hasBlock?.(type, name),
    async report(resource, { action, prior, planned }) {
      const declared = find(resource);
      if (!declared) return;
      const read = (properties: WireObject): Value => fromProperties(properties, declared.mapping);
      declared.plan = planned && { action, prior: prior && read(prior), planned: read(planned) };
      if (planned) run.hasChanges = true;
    },
    async provisioners(resource, moment, self) {
      const declared = find(resource);
      return declared && provisioners(declared, moment, self);
    },
  };
}
