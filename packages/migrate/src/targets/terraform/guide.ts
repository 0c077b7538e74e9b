import type { TargetGuide } from "../../model/ports.ts";
import type { Report } from "../../model/report.ts";
import { code, shell } from "../../text/markdown.ts";
import { shellWord } from "../../text/words.ts";
import { SECRETS_FILE, STATE_FILE } from "./project.ts";

export function terraformTargetGuide({ target, stacks }: Report, remarks: string, plaintext: boolean): TargetGuide {
  const { tool } = target!;
  const forOne = (): string[] => [
    shell(`${tool} init`, `${tool} plan`),
    remarks,
    "## Share the state",
    `The state is in ${code(STATE_FILE)}. Git ignores it, so this is the only copy. ` +
      (plaintext ? `It and ${code(SECRETS_FILE)} hold any secrets in clear, and only you can read them. ` : "") +
      `To share it, add a \`backend\` block, and run \`${tool} init -migrate-state\`.`,
  ];
  const forSeveral = (folders: string[]): string[] => [
    shell(...folders.map((folder) => `${tool} -chdir=${folder} init && ${tool} -chdir=${folder} apply`)),
    `Each state is in its project's ${code(STATE_FILE)}, and the values of sensitive variables in ${code(SECRETS_FILE)} if you allowed that. Git ignores both, so these are the only copies. ` +
      `To share a state, add a \`backend\` block, run \`${tool} init -migrate-state\`, and give each \`terraform_remote_state\` that reads it the same settings.`,
    remarks,
  ];
  return {
    usage: stacks ? forSeveral(stacks.map(({ name }) => shellWord(name))) : forOne(),
    heading: "New address",
  };
}
