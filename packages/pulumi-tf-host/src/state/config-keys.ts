// The stack config that `iac-interop` writes and a program reads, beside the variables.

/** By the name of a `tf.remoteState`, the stack to read in place of its Terraform state, as `PROJECT/STACK` or in full. */
export const LINKS_KEY = "iac-interop:stacks";

/** The retired Terraform state whose outputs each update keeps current, as JSON. It is secret, since it may hold credentials. */
export const MIRROR_KEY = "iac-interop:mirror";

export function configAt(key: string, Config: new (name: string) => { get(key: string): string | undefined }): unknown {
  const [namespace, name] = key.split(":") as [string, string];
  return JSON.parse(new Config(namespace).get(name) ?? "null");
}
