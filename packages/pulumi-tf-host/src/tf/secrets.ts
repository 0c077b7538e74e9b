import * as pulumi from "@pulumi/pulumi";
import { isLate, standingFor, toOutput } from "./late.ts";
import type { Resolved } from "./types.ts";

/** The value as a secret. Unlike `pulumi.secret`, it keeps exact types and numbers. */
export function sensitive<T>(value: T): pulumi.Output<Resolved<T>> {
  return standingFor(
    pulumi.secret(null).apply(() => value),
    value,
  ) as pulumi.Output<Resolved<T>>;
}

/** As in Terraform, it reveals the value itself and not the secrets inside it. */
export function nonsensitive<T>(value: T): T {
  return isLate(value) ? (standingFor(pulumi.unsecret(toOutput(value)), value) as T) : value;
}

export function issensitive(value: unknown): pulumi.Input<boolean> {
  return isLate(value) && pulumi.output(pulumi.isSecret(toOutput(value)));
}
