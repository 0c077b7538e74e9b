import { ValueError } from "./error.ts";
import { fromJs } from "./from-js.ts";
import {
  boolType,
  collectionType,
  dynamicType,
  memberTypes,
  numberType,
  objectType,
  plainType,
  stringType,
  tupleType,
  typeEquals,
  type Type,
} from "./type.ts";
import type { Value } from "./value.ts";

/** Whether a field must be given, may be left out and is then null, or may be left out and then has its default. */
export type Presence = "required" | "optional" | "defaulted";

export type Fields = Readonly<Record<string, Builder>>;

/** How a field is written in Terraform, where that is more than its type. */
export type Layout =
  | { readonly form: "attribute" }
  | { readonly form: "object" | "block" | "blocks"; readonly fields: Fields }
  | { readonly form: "variants"; readonly by: string; readonly variants: Readonly<Record<string, Fields>> };

/** The rules that tie a field to its siblings, each under the name of its builder method. */
export type Relation = "conflictsWith" | "alsoRequires" | "exactlyOneOf" | "atLeastOneOf";

declare const WRITE_ONLY: unique symbol;
/** For inference only: it marks the type of a write-only input, so that `AsStored` can find it at any depth. */
export interface WriteOnlyMark {
  readonly [WRITE_ONLY]?: true;
}

/** A value as state holds it, with null for each write-only part. */
export type AsStored<T> = unknown extends T
  ? T
  : T extends null
    ? T
    : typeof WRITE_ONLY extends keyof T
      ? null
      : T extends object
        ? { [K in keyof T]: AsStored<T[K]> }
        : T;

/** What a provider's definition says of a field beyond its type. Nothing else heeds these. */
interface Rules {
  readonly computed?: boolean;
  readonly equalWhen?: (a: never, b: never) => boolean;
  readonly replaceWhen?: (before: never, after: never) => boolean;
  /** Each gives a message if a value is wrong. */
  readonly checks?: readonly ((value: never) => string | false | undefined)[];
  readonly deprecated?: string;
  readonly writeOnly?: boolean;
  readonly relations?: Readonly<Partial<Record<Relation, readonly string[]>>>;
  /** These two narrow the type in a Pulumi schema and in the registry's docs. `checks` enforce them. */
  readonly choices?: readonly string[];
  readonly integer?: boolean;
  /** The field is the block that `timeouts()` makes. */
  readonly timeouts?: boolean;
}

export interface Modifiers<Read, Written, P extends Presence> {
  readonly presence: P;
  readonly defaultValue: Value | undefined;
  readonly layout: Layout;
  readonly description: string | undefined;
  readonly rules: Rules;
  /** For inference only. Nothing is here at run time. */
  readonly inferred?: { read: Read; written: Written };
  optional(): Builder<Read, Written, "optional">;
  default(value: Written): Builder<Read, Written, "defaulted">;
  secret(): Builder<Read, Written, P>;
  /** Text for a provider's schema, which editors show. */
  describe(text: string): Builder<Read, Written, P>;
  /** The input is optional, and if it is not given, it keeps the value that a handler returned. */
  computed(): Builder<Read, Written, "optional">;
  /** Tells whether two values, neither of them null, are spellings of the same one. */
  equalWhen(test: (a: Read, b: Read) => boolean): Builder<Read, Written, P>;
  /** A change replaces the resource: any change, or one for which `test` is true. */
  replaceWhen(test?: (before: Read | null, after: Read | null) => boolean): Builder<Read, Written, P>;
  /** `check` gets each value that is known and not null, and returns a message if it is wrong. */
  validate(check: (value: Read) => string | false | undefined): Builder<Read, Written, P>;
  /** Setting the input shows `text` as a warning. */
  deprecated(text: string): Builder<Read, Written, P>;
  /** The input reaches `create` and `update`, and no plan or state. */
  writeOnly(): Builder<unknown extends Read ? Read : Read & WriteOnlyMark, Written, P>;
  /** If this input is set, none of these siblings may be. */
  conflictsWith(...siblings: string[]): Builder<Read, Written, P>;
  /** If this input is set, all of these siblings must be. */
  alsoRequires(...siblings: string[]): Builder<Read, Written, P>;
  /** Of this input and these siblings, exactly one must be set. */
  exactlyOneOf(...siblings: string[]): Builder<Read, Written, P>;
  /** Of this input and these siblings, one or more must be set. */
  atLeastOneOf(...siblings: string[]): Builder<Read, Written, P>;
}

/** A type constraint that also knows its TypeScript type. It goes wherever a `Type` does. */
export type Builder<Read = unknown, Written = Read, P extends Presence = Presence> = Type & Modifiers<Read, Written, P>;
type Required<Read, Written = Read> = Builder<Read, Written, "required">;

/** What a program reads for a builder: defaults are filled in, and an optional field may be null. */
export type Infer<B extends Builder> =
  NonNullable<B["inferred"]>["read"] | (B["presence"] extends "optional" ? null : never);

/** What a program may write for a builder. */
export type InferInput<B extends Builder> =
  NonNullable<B["inferred"]>["written"] | (B["presence"] extends "required" ? never : null);

type Flat<T> = { [K in keyof T]: T[K] } & {};

/** For inference only, like `inferred`. */
type Cases<By extends string, V> = { readonly cases?: { by: By; variants: V } };
type Pairs<Name extends PropertyKey, B> = "cases" extends keyof B
  ? B extends Cases<infer By, infer V extends Readonly<Record<string, Fields>>>
    ? { [Case in keyof V]: Record<By, Case> & Record<Name, InferFields<V[Case]>> }[keyof V]
    : unknown
  : unknown;
/** Ties each field of variants to its sibling, so that a test of the sibling narrows it. */
type Narrowed<F> = { [K in keyof F]: (pairs: Pairs<K, F[K]>) => void }[keyof F] extends (all: infer All) => void
  ? All
  : never;

export type InferFields<F extends Fields> = {
  -readonly [K in keyof F]: "cases" extends keyof F[K] ? unknown : Infer<F[K]>;
} & Narrowed<F>;
export type InferInputFields<F extends Fields> = Flat<
  { -readonly [K in keyof F as F[K]["presence"] extends "required" ? K : never]: InferInput<F[K]> } & {
    -readonly [K in keyof F as F[K]["presence"] extends "required" ? never : K]?: InferInput<F[K]>;
  }
>;

const ATTRIBUTE: Layout = { form: "attribute" };

const always = (): boolean => true;

type Facts = Pick<Builder, "layout" | "presence" | "defaultValue" | "description" | "rules">;

function builder<R, W, P extends Presence>(type: Type, facts: Facts): Builder<R, W, P> {
  const changed = <Q extends Presence>(more: Partial<Facts>): Builder<R, W, Q> => builder(type, { ...facts, ...more });
  const ruled = (more: Rules): Builder<R, W, P> => changed({ rules: { ...facts.rules, ...more } });
  const related =
    (relation: Relation) =>
    (...siblings: string[]): Builder<R, W, P> =>
      ruled({ relations: { ...facts.rules.relations, [relation]: siblings } });
  return {
    ...type,
    ...facts,
    presence: facts.presence as P,
    optional: () => changed({ presence: "optional", defaultValue: undefined }),
    default: (value: W) => changed({ presence: "defaulted", defaultValue: fromJs(value, type) }),
    secret: () => builder({ ...type, plain: false, marksSecret: true }, facts),
    describe: (description) => changed({ description }),
    computed: () => ruled({ computed: true }).optional(),
    equalWhen: (equalWhen) => ruled({ equalWhen }),
    replaceWhen: (replaceWhen = always) => ruled({ replaceWhen }),
    validate: (check) => ruled({ checks: [...(facts.rules.checks ?? []), check] }),
    deprecated: (deprecated) => ruled({ deprecated }),
    writeOnly: () => ruled({ writeOnly: true }) as never,
    conflictsWith: related("conflictsWith"),
    alsoRequires: related("alsoRequires"),
    exactlyOneOf: related("exactlyOneOf"),
    atLeastOneOf: related("atLeastOneOf"),
  };
}

/** A builder is never plain, so a value made with one holds a bare type and not the builder. */
function start<R, W = R>(type: Type, layout: Layout = ATTRIBUTE, rules: Rules = {}): Required<R, W> {
  return builder(
    { ...type, plain: false },
    { layout, presence: "required", defaultValue: undefined, description: undefined, rules },
  );
}

/** The builder with more rules, for those that have no method of their own. */
export const withRules = <B extends Builder>(from: B, more: Rules): B => {
  const { layout, presence, defaultValue, description, rules } = from;
  return builder(from, { layout, presence, defaultValue, description, rules: { ...rules, ...more } }) as B;
};

function fieldsType(fields: Fields): Type {
  const entries = Object.entries(fields);
  const optional = entries.filter(([, field]) => field.presence !== "required").map(([name]) => name);
  const defaults = entries.flatMap(([name, { defaultValue }]) => (defaultValue ? [[name, defaultValue] as const] : []));
  return objectType(entries, optional, new Map(defaults));
}

function sameSecrets(a: Type, b: Type): boolean {
  const others = memberTypes(b);
  return a.marksSecret === b.marksSecret && memberTypes(a).every((member, i) => sameSecrets(member, others[i]!));
}

/** Every variant's fields, all optional. A shared field is wholly secret if the variants disagree on its secrets. */
export function variantFields(variants: Readonly<Record<string, Fields>>): Fields {
  const merged = new Map<string, Builder>();
  for (const [name, field] of Object.values(variants).flatMap((fields) => Object.entries(fields))) {
    const earlier = merged.get(name);
    if (earlier && (!typeEquals(plainType(earlier), plainType(field)) || earlier.layout.form !== field.layout.form)) {
      throw new ValueError("type", "variants that share a field must give it one type; rename one of them", [name]);
    }
    if (earlier && (["equalWhen", "replaceWhen"] as const).some((rule) => earlier.rules[rule] !== field.rules[rule])) {
      throw new ValueError("type", "variants that share a field must compare it by the same functions", [name]);
    }
    merged.set(name, (earlier && !sameSecrets(earlier, field) ? field.secret() : field).optional());
  }
  return Object.fromEntries(merged);
}

/** Builders of types and schemas. `Infer<typeof builder>` is the matching TypeScript type. */
export const t = {
  string: (): Required<string> => start(stringType),
  /** At run time, a number that a double cannot hold is a bigint or an ExactNumber. */
  number: (): Required<number, number | bigint> => start(numberType),
  /** A number, which a provider checks to be whole. */
  integer: (): Required<number, number | bigint> =>
    start<number, number | bigint>(numberType, ATTRIBUTE, { integer: true }).validate(
      (value) => !Number.isInteger(value) && !/^-?\d+$/.test(String(value)) && "it must be a whole number",
    ),
  /** A string, which a provider checks to be one of `choices`. */
  enum: <const Choice extends string>(choices: readonly Choice[]): Required<Choice> =>
    start<Choice>(stringType, ATTRIBUTE, { choices }).validate(
      (value) => !choices.includes(value) && `it must be one of ${choices.join(", ")}`,
    ),
  bool: (): Required<boolean> => start(boolType),
  dynamic: (): Required<unknown> => start(dynamicType),
  list: <E extends Builder>(element: E): Required<Infer<E>[], readonly InferInput<E>[]> =>
    start(collectionType("list", element)),
  set: <E extends Builder>(element: E): Required<Infer<E>[], readonly InferInput<E>[]> =>
    start(collectionType("set", element)),
  map: <E extends Builder>(element: E): Required<Record<string, Infer<E>>, Readonly<Record<string, InferInput<E>>>> =>
    start(collectionType("map", element)),
  /** Takes its elements as one array. */
  tuple: <const E extends readonly Builder[]>(
    elements: E,
  ): Required<{ -readonly [I in keyof E]: Infer<E[I]> }, { readonly [I in keyof E]: InferInput<E[I]> }> =>
    start(tupleType(elements)),
  object: <F extends Fields>(fields: F): Required<InferFields<F>, InferInputFields<F>> =>
    start(fieldsType(fields), { form: "object", fields }),
  /** One nested block. Unlike in an object, Terraform rejects a misspelt name in it. */
  block: <F extends Fields>(fields: F): Required<InferFields<F>, InferInputFields<F>> =>
    start(fieldsType(fields), { form: "block", fields }),
  /** A nested block that repeats, in order. */
  blocks: <F extends Fields>(fields: F): Required<InferFields<F>[], readonly InferInputFields<F>[]> =>
    start(collectionType("list", fieldsType(fields)), { form: "blocks", fields }),
  /** A nested block that repeats, in no order. */
  blockSet: <F extends Fields>(fields: F): Required<InferFields<F>[], readonly InferInputFields<F>[]> =>
    start(collectionType("set", fieldsType(fields)), { form: "blocks", fields }),
  /** A block whose fields depend on the value of the sibling named `by`. */
  variants: <By extends string, V extends Readonly<Record<string, Fields>>>(
    by: By,
    variants: V,
  ): Required<{ [K in keyof V]: InferFields<V[K]> }[keyof V], { [K in keyof V]: InferInputFields<V[K]> }[keyof V]> &
    Cases<By, V> => start(fieldsType(variantFields(variants)), { form: "variants", by, variants }),
};
