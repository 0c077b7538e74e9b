import { resolveInput } from "@iac-interop/pulumi-adapter";
import { makeOutput } from "@iac-interop/pulumi-adapter/internal/program";
import * as pulumi from "@pulumi/pulumi";
import { force } from "./conversion.ts";
import { isLate, shallow, toOutput } from "./late.ts";

type Message = pulumi.Input<string> | (() => pulumi.Input<string>);

function unless(condition: pulumi.Input<boolean>, message: Message, report: (text: string) => void): unknown {
  return shallow([condition], (holds) => {
    if (holds) return;
    const text = force(message);
    if (!isLate(text)) return report(text as string);
    const output = toOutput(text);
    return output.apply(async (known) =>
      report(
        (await pulumi.isSecret(output))
          ? "A condition failed. Its message holds a secret, and is not shown."
          : (known as string),
      ),
    );
  });
}

/** A condition, which fits in a `dependsOn`. It settles once it has passed, or is left open by a preview. */
export type Condition = pulumi.Output<pulumi.Resource>;

function stop(text: string): never {
  throw new pulumi.RunError(text);
}

/** A condition that stops the program as soon as it is known to be false. Nothing waits for it. */
export function assert(condition: pulumi.Input<boolean>, message: Message): void {
  unless(condition, message, stop);
}

/** `assert`, for a validation or a precondition that reads an Output. What it guards must depend on the result. */
export function guard(condition: pulumi.Input<boolean>, message: Message): Condition {
  const checked = unless(condition, message, stop);
  const parts = resolveInput(checked).then(({ dependencies }) => ({
    js: [],
    known: true,
    secret: false,
    resources: dependencies,
  }));
  return makeOutput(parts);
}

/** A resource's postcondition. Whatever depends on the resource waits for it. */
export function ensure(resource: pulumi.Resource, condition: pulumi.Input<boolean>, message: Message): void {
  // The SDK reads the URN of every dependency before it registers a resource.
  const [passed, { urn }] = [guard(condition, message), resource];
  Object.defineProperty(resource, "urn", { value: urn.apply(async (text) => (await resolveInput(passed), text)) });
}

/** An assertion of a `check` block, which only warns. */
export function check(condition: pulumi.Input<boolean>, message: Message): void {
  unless(condition, message, (text) => void pulumi.log.warn(text));
}
