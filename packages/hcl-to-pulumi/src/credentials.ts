import type { Attribute } from "@iac-interop/core-values/internal";

const CREDENTIAL = /(^|_)(secret|token|password|passphrase|credentials|(access|secret|private|api|client)_key)$/;

/** Whether a provider's setting is a credential. Schemas often leave them unmarked, so the name counts too. */
export function isCredential(name: string, attribute: Attribute): boolean {
  return attribute.sensitive === true || (attribute.type.kind === "string" && CREDENTIAL.test(name));
}
