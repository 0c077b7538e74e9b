import { LOCAL_STATE } from "../../engines/pulumi/backend.ts";
import type { TargetGuide } from "../../model/ports.ts";
import type { Report } from "../../model/report.ts";
import { code, shell } from "../../text/markdown.ts";
import { shellWord } from "../../text/words.ts";

function usageOfOne(stack: string, hasLocalState: boolean): string[] {
  const sharing = [
    "## Share the state",
    `The state is in ${code(LOCAL_STATE)}, with its secrets encrypted by your passphrase. Git ignores it, so this is the only copy. To move it to a shared backend, export the stack, set \`backend.url\` in \`Pulumi.yaml\`, create the stack there, and import the export.`,
  ];
  return [
    shell("npm install", "npm run check", `pulumi preview ${stack}`, `pulumi up ${stack}`),
    "Variables are stack config, under the same names. Credentials that came from the environment still do. " +
      "`iac-interop sdk TYPE` adds the class for another resource type. Commit `vendor/` and `.terraform.lock.hcl`: they hold the library that the program runs on, and pin its providers.",
    ...(hasLocalState ? sharing : []),
  ];
}

export function pulumiTargetGuide({ target, stacks }: Report, remarks: string, hasLocalState: boolean): TargetGuide {
  const stack = `--stack ${shellWord(target!.stack)}`;
  const heading = "Pulumi URN, after the stack and project";
  if (!stacks) return { heading, usage: usageOfOne(stack, hasLocalState) };
  const folders = stacks.map(({ name }) => shellWord(name));
  const sharing = `The states are in ${code(LOCAL_STATE)}, with their secrets encrypted by your passphrase. Git ignores it, so this is the only copy. \`pulumi stack export\` and \`import\` move a stack to a shared backend; move them all to the same one.`;
  const usage = [
    shell(...folders.map((folder) => `(cd ${folder} && npm install && pulumi up ${stack})`)),
    `${remarks} Variables are stack config, under the same names.`,
    ...(hasLocalState ? [sharing] : []),
  ];
  return { heading, usage };
}
