import * as pulumi from "@pulumi/pulumi";
import { force } from "./conversion.ts";
import { isLate, shallow, toOutput } from "./late.ts";

type Message = pulumi.Input<string> | (() => pulumi.Input<string>);

function unless(condition: pulumi.Input<boolean>, message: Message, report: (text: string) => void): void {
  shallow([condition], (holds) => {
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

/** A validation, precondition or postcondition. It stops the program as soon as it is known to be false. */
export function assert(condition: pulumi.Input<boolean>, message: Message): void {
  unless(condition, message, (text) => {
    throw new pulumi.RunError(text);
  });
}

/** An assertion of a `check` block, which only warns. */
export function check(condition: pulumi.Input<boolean>, message: Message): void {
  unless(condition, message, (text) => void pulumi.log.warn(text));
}
