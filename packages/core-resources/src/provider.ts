import type { Type, Value } from "@iac-interop/core-values";
import type { Path, Schema } from "@iac-interop/core-values/internal";
import type { Diagnosed } from "./diagnostics.ts";

/** A lookup by name. A `Map` is one; a large provider decodes each entry when it is first asked for. */
export interface Catalog<T> {
  get(name: string): T | undefined;
  has(name: string): boolean;
  keys(): Iterable<string>;
}

export interface IdentitySchema {
  readonly version: number;
  /** An object type. */
  readonly type: Type;
}

export interface FunctionParameter {
  readonly name: string;
  readonly type: Type;
  readonly allowNull: boolean;
  readonly allowUnknown: boolean;
  readonly description?: string;
}

export interface FunctionSignature {
  readonly parameters: readonly FunctionParameter[];
  readonly variadic?: FunctionParameter;
  readonly returns: Type;
  readonly description?: string;
}

/** Keys are full Terraform names, such as `aws_s3_bucket`. */
export interface ProviderSchemas {
  readonly provider: Schema;
  readonly resources: Catalog<Schema>;
  readonly dataSources: Catalog<Schema>;
  readonly ephemerals?: Catalog<Schema>;
  /** What a module's `provider_meta` block may hold. */
  readonly meta?: Schema | undefined;
  readonly identities: Catalog<IdentitySchema>;
  readonly functions: Catalog<FunctionSignature>;
  /** By resource type, each computed attribute that is a copy of another, and so is secret wherever that one is. */
  readonly copies?: Catalog<ReadonlyMap<string, string>>;
}

/** What a provider keeps with an object, beside its attributes. Each answer replaces both. */
export interface Attachments {
  readonly private?: Uint8Array | undefined;
  readonly identity?: Value | undefined;
}

export interface ConfigRequest {
  readonly type: string;
  readonly config: Value;
}

export interface PlanRequest extends ConfigRequest, Attachments {
  /** Null for a create. */
  readonly prior: Value;
  /** Null for a delete. */
  readonly proposed: Value;
}

export interface PlanResponse extends Diagnosed, Attachments {
  readonly planned: Value;
  readonly requiresReplace: readonly Path[];
  /** Set by Terraform's old SDK, whose plans and results may disagree with the configuration. */
  readonly legacyTypeSystem?: boolean;
}

export interface ApplyRequest extends ConfigRequest, Attachments {
  readonly prior: Value;
  readonly planned: Value;
  /** The user's time limit in milliseconds, from a tool that has one of its own. Only a defined provider heeds it. */
  readonly timeout?: number | undefined;
}

export interface StateResponse extends Diagnosed, Attachments {
  /** Null if the object does not exist. */
  readonly state: Value;
}

export interface ApplyResponse extends StateResponse {
  readonly legacyTypeSystem?: boolean;
}

export interface ReadRequest extends Attachments {
  readonly type: string;
  readonly state: Value;
}

export interface ImportRequest {
  readonly type: string;
  /** One of `id` and `identity`. */
  readonly id?: string | undefined;
  readonly identity?: Value | undefined;
}

export interface ImportResponse extends Diagnosed {
  readonly imported: readonly ReadRequest[];
}

/** A value as it was stored, perhaps by an older version of its provider. */
export interface Stored {
  readonly value: Value;
  readonly schemaVersion: number;
  /**
   * Absent where `value` has the type of the provider's present schema. Otherwise it is the stored document with the
   * type that JSON implies (`"json"`), or the flat map of strings that Terraform 0.11 wrote (`"flatmap"`).
   */
  readonly raw?: "json" | "flatmap" | undefined;
  /** The schema's type, which says where `value` is dynamic. Terraform's state cannot hold such a value without it. */
  readonly schemaType?: Type | undefined;
}

export interface UpgradeRequest extends Stored {
  readonly type: string;
}

export interface ValueResponse extends Diagnosed {
  readonly value: Value;
}

/** The stored document of an object of `sourceType`, which is to become one of `type`. */
export interface MoveRequest extends UpgradeRequest {
  readonly sourceType: string;
}

/** An ephemeral resource that is open. */
export interface Lease extends Pick<Attachments, "private"> {
  readonly type: string;
}

export interface LeaseResponse extends Diagnosed, Pick<Attachments, "private"> {
  /** When to renew it, in milliseconds since 1970. */
  readonly renewAt?: number | undefined;
}

export interface EphemeralCalls {
  validate(request: ConfigRequest): Promise<Diagnosed>;
  open(request: ConfigRequest): Promise<ValueResponse & LeaseResponse>;
  renew(lease: Lease): Promise<LeaseResponse>;
  close(lease: Lease): Promise<Diagnosed>;
}

/**
 * A provider, whoever wrote it and whichever tool drives it. Values have their schema's type and carry no secret marks.
 * A call rejects only if the provider could not be asked. Hosts use the life-cycle functions, which add Terraform's rules.
 */
export interface Provider {
  schemas(): Promise<ProviderSchemas>;

  validateConfig(config: Value): Promise<Diagnosed>;
  configure(config: Value): Promise<Diagnosed>;

  validateResource(request: ConfigRequest): Promise<Diagnosed>;
  plan(request: PlanRequest): Promise<PlanResponse>;
  apply(request: ApplyRequest): Promise<ApplyResponse>;
  read(request: ReadRequest): Promise<StateResponse>;
  import(request: ImportRequest): Promise<ImportResponse>;
  upgrade(request: UpgradeRequest): Promise<ValueResponse>;
  upgradeIdentity(request: UpgradeRequest): Promise<ValueResponse>;
  move?(request: MoveRequest): Promise<StateResponse>;

  validateDataSource(request: ConfigRequest): Promise<Diagnosed>;
  readDataSource(request: ConfigRequest): Promise<ValueResponse>;

  /** Validates and opens an ephemeral resource. It is renewed when it asks to be, and stays open until `close`. */
  openEphemeral?(request: ConfigRequest): Promise<ValueResponse>;
  /** The single steps of that, for an engine that keeps track of what is open itself. */
  readonly ephemeral?: EphemeralCalls;

  /** The same provider, with a module's `provider_meta` on each call that plans, applies or reads a resource. */
  withMeta?(meta: Value): Provider;

  callFunction(name: string, args: readonly Value[]): Promise<ValueResponse>;

  /** Asks the calls in flight to end early. They still answer, with whatever state they have. */
  stop(): Promise<void>;
  /** Frees the provider's process, if it has one. Safe to call twice. */
  close(): Promise<void>;
}
