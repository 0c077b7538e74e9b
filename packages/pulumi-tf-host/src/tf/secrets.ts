import * as pulumi from "@pulumi/pulumi";
import { force } from "./conversion.ts";
import { attempt, isLate, shallow, standingFor, toOutput } from "./late.ts";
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

/** The value, as a secret if one of `skipped` is. Terraform marks a choice even for the branch that it does not take. */
export function secretWith<T>(value: T, ...skipped: unknown[]): pulumi.Input<Resolved<T>> {
  const others = skipped
    .map((each) =>
      attempt(
        () => force(each),
        () => null,
      ),
    )
    .filter(isLate);
  if (others.length === 0) return value as Resolved<T>;
  const flags = Promise.all(others.map((each) => pulumi.isSecret(toOutput(each))));
  const output = shallow([flags, value], (secrets: boolean[], known) =>
    secrets.includes(true) ? sensitive(known) : known,
  );
  return standingFor(output, value);
}
