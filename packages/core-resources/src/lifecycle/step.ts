import { ValueError, type Value } from "@iac-interop/core-values";
import { impliedType, markPaths, markSensitive, type Block, type Schema } from "@iac-interop/core-values/internal";
import { hasErrors, ProviderError, type Diagnosed, type Diagnostic } from "../diagnostics.ts";
import type { Attachments, Provider, ProviderSchemas } from "../provider.ts";
import { conformConfig } from "../rules/config.ts";
import { writeOnlyPaths } from "../rules/plan-validity.ts";
import { schemaProblems } from "../rules/schema.ts";
import { redact, secretTexts } from "../rules/secrecy.ts";
import { conforms, problem } from "../rules/shape.ts";
import type { ResourceObject } from "../snapshot.ts";

/** Each provider's credentials, which any of its later messages may quote. */
const credentials = new WeakMap<Provider, string[]>();
const soundSchemas = new WeakSet<Schema>();

/** What every life-cycle function shares: the schema, and diagnostics that are gathered with no secret in them. */
export interface Step {
  readonly schemas: ProviderSchemas;
  readonly schema: Schema;
  readonly block: Block;
  readonly diagnostics: readonly Diagnostic[];
  /** Keeps a value's secrets out of the diagnostics from here on. */
  conceal(value: Value): void;
  /** `conformConfig`, with its secrets concealed. */
  conform(config: Value): Value;
  add(diagnostics: readonly Diagnostic[]): void;
  /** Adds an answer's diagnostics, and throws if there is an error. */
  check<T extends Diagnosed>(answer: T): T;
  /** Throws if the provider's value is not of the schema's type. */
  checkType(value: Value): void;
  object(type: string, value: Value, attachments: Attachments, status?: ResourceObject["status"]): ResourceObject;
}

/** Says of each problem that it is the provider's doing, so that the user does not look for a mistake of their own. */
export function blameProvider(summary: string, problems: readonly Diagnostic[]): Diagnostic[] {
  return problems.map((each) => ({ ...each, summary, detail: `${each.summary}. This is a bug in the provider.` }));
}

export function typeProblems(block: Block, value: Value): Diagnostic[] {
  if (conforms(value.type, impliedType(block))) return [];
  const wanted = impliedType(block).attributes;
  const given = value.type.kind === "object" ? value.type.attributes : wanted;
  const wrong = [...wanted].find(([name, type]) => !given.has(name) || !conforms(given.get(name)!, type));
  return blameProvider("The provider returned an invalid value", [
    problem(wrong ? [wrong[0]] : [], "it does not have the schema's type"),
  ]);
}

export async function begin(
  provider: Provider,
  kind: "resources" | "dataSources" | "provider",
  type = "",
): Promise<Step> {
  const schemas = await provider.schemas();
  const schema = kind === "provider" ? schemas.provider : schemas[kind].get(type);
  if (!schema)
    throw new ProviderError([
      problem([], `The provider has no ${kind === "resources" ? "resource type" : "data source"} ${type}`),
    ]);
  const { block } = schema;
  if (!soundSchemas.has(schema)) {
    const problems = schemaProblems(block);
    if (problems.length > 0) throw new ProviderError(blameProvider("The provider's schema is invalid", problems));
    soundSchemas.add(schema);
  }

  const diagnostics: Diagnostic[] = [];
  const concealed: Value[] = [];
  const secrets = (): string[] =>
    concealed.flatMap((value) => secretTexts(markSensitive(markPaths(value, writeOnlyPaths(block, value)), block)));
  const step: Step = {
    schemas,
    schema,
    block,
    diagnostics,
    conceal: (value) => void concealed.push(value),
    conform(config) {
      try {
        const conformed = conformConfig(config, block);
        step.conceal(conformed);
        if (kind === "provider") credentials.set(provider, secrets());
        return conformed;
      } catch (error) {
        throw error instanceof ValueError ? new ProviderError([problem(error.steps, error.reason)]) : error;
      }
    },
    add(more) {
      if (more.length > 0) diagnostics.push(...redact(more, [...secrets(), ...(credentials.get(provider) ?? [])]));
    },
    check(answer) {
      step.add(answer.diagnostics);
      if (hasErrors(diagnostics)) throw new ProviderError(diagnostics);
      return answer;
    },
    checkType: (value) => void step.check({ diagnostics: typeProblems(block, value) }),
    object: (type, value, { identity, private: bytes }, status = "ready") => ({
      value,
      schemaVersion: schema.version,
      schemaType: impliedType(block),
      status,
      ...(bytes?.length && { private: bytes }),
      ...(identity &&
        !identity.isNull && {
          identity: { value: identity, schemaVersion: schemas.identities.get(type)?.version ?? 0 },
        }),
    }),
  };
  return step;
}
