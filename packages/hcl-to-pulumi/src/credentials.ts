import type { Attribute } from "@iac-interop/core-values/internal";

const CREDENTIAL = /(^|_)(secret|token|password|passphrase|credentials|(access|secret|private|api|client)_key)$/;

/** Whether an argument has a name such as `password` or `api_key`. */
export const namesCredential = (name: string): boolean => CREDENTIAL.test(name);

/** Whether a provider's setting is a credential. Schemas often leave them unmarked, so the name counts too. */
export function isCredential(name: string, attribute: Attribute): boolean {
  return attribute.sensitive === true || (attribute.type.kind === "string" && namesCredential(name));
}
