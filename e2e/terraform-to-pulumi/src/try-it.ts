import { writeFile } from "node:fs/promises";
import { join } from "node:path";

const quoted = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;

/** Writes the demo's environment for another shell, and gives the lines that make a first change there. */
export async function linesToTry(root: string, program: string, env: Record<string, string>): Promise<string[]> {
  const own = Object.entries(env).filter(
    ([name, value]) => /^(AWS|TF|PULUMI)_/.test(name) || process.env[name] !== value,
  );
  const script = [
    "# A profile or an endpoint of your own must not send these commands to a real account.",
    "for name in $(env | sed -n -E 's/^((AWS|TF|TOFU|PULUMI)_[A-Za-z0-9_]*)=.*/\\1/p'); do unset \"$name\"; done",
    ...own.map(([name, value]) => `export ${name}=${quoted(value)}`),
  ];
  const file = join(root, "env.sh");
  await writeFile(file, `${script.join("\n")}\n`);
  return [
    `. ${quoted(file)}`,
    `cd ${quoted(program)}`,
    "pulumi config set zone_count 3 --stack dev",
    "pulumi up --stack dev",
  ];
}
