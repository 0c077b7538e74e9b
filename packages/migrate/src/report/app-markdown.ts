import { join } from "node:path";
import { rootBlock } from "../sources/cdktf/names.ts";
import type { AppStack } from "../sources/cdktf/read-app.ts";
import { portablePath } from "../record/manifest.ts";
import { managedInstances } from "../model/project.ts";
import { LOCAL_STATE } from "../engines/pulumi/backend.ts";
import { SECRETS_FILE, STATE_FILE } from "../targets/terraform/project.ts";
import { bullets, checksSection, code, shell, table } from "./markdown.ts";
import type { Report } from "./report.ts";
import { count, deployCommand, shellWord, toolTitle } from "../text/words.ts";

function usage({ target }: Report, folders: readonly string[], localState: boolean): string[] {
  const { tool, stack } = target!;
  if (tool === "pulumi") {
    return [
      shell(...folders.map((folder) => `(cd ${folder} && npm install && pulumi up --stack ${shellWord(stack)})`)),
      "Constructs are components, and each project reads the others through a stack reference. Variables are stack config, under the same names.",
      ...(localState
        ? [
            `The states are in ${code(LOCAL_STATE)}, with their secrets encrypted by your passphrase. Git ignores it, so this is the only copy. \`pulumi stack export\` and \`import\` move a stack to a shared backend; move them all to the same one.`,
          ]
        : []),
    ];
  }
  return [
    shell(...folders.map((folder) => `${tool} -chdir=${folder} init && ${tool} -chdir=${folder} apply`)),
    `Each state is in its project's ${code(STATE_FILE)}, and the values of sensitive variables in ${code(SECRETS_FILE)} if you allowed that. Git ignores both, so these are the only copies. ` +
      `To share a state, add a \`backend\` block, run \`${tool} init -migrate-state\`, and give each \`terraform_remote_state\` that reads it the same settings.`,
    "The states have the new names already. The `moved` blocks are for other copies of a stack, such as another environment's state.",
  ];
}

/** The record of an app's migration, for the people who will own the new projects. */
export function appMarkdown(report: Report, stacks: readonly AppStack[], localState: boolean): string {
  const { source, resources, notes, verified, checks } = report;
  const target = report.target!;
  const isPulumi = target.tool === "pulumi";
  const folders = stacks.map(({ name }) => shellWord(name));
  const verdict = verified
    ? "**Verified.**"
    : checks.length === 0
      ? "**Not verified.**"
      : `**Not verified: a check failed.** Do not run \`${deployCommand(target.tool)}\` until it passes.`;
  const old = stacks.map(({ name, originalDir, source: { engine, snapshot, workspace } }) => ({
    cli: `TF_WORKSPACE=${shellWord(workspace)} ${engine.name} -chdir=${shellWord(portablePath(target.path, originalDir))}`,
    saved: `"$PWD"/${shellWord(join("..", `retired-${name}.tfstate`))}`,
    blocks: [...new Set(managedInstances(snapshot).map(({ address }) => shellWord(rootBlock(address))))],
  }));
  const sections = [
    `# Migration from cdktf to ${isPulumi ? "Pulumi" : toolTitle(target.tool)}`,
    `${verdict} ${count(resources.length, "resource")} in ${count(stacks.length, "stack")} moved from the app in ${code(portablePath(target.path, source.path))}. No cloud resource was changed.`,
    ...checksSection(report),
    "## Notes",
    notes.length > 0 ? bullets(notes) : "None: everything in the source has its twin here.",
    "## Use it",
    "Each stack is a project. Deploy them in this order:",
    ...usage(report, folders, localState),
    "## Retire the source",
    "Until you do, two tools own these resources. Stop every pipeline that deploys the app. Then save each state, which holds secrets in clear, and make it forget them. These commands need a synthesized and initialised app. **Never run `cdktf destroy`**: that would delete the resources.",
    shell(
      ...old.flatMap(({ cli, saved, blocks }) => [
        `${cli} state pull > ${saved}`,
        ...(blocks.length > 0 ? [[`${cli} state rm`, ...blocks].join(" \\\n  ")] : []),
      ]),
    ),
    "## Roll back",
    `If the new projects have changed nothing yet, ${isPulumi ? "make Pulumi forget their stacks, and " : ""}delete this folder. No resource is deleted. **Never run \`${target.tool} destroy\`** for this.`,
    shell(
      ...(isPulumi
        ? folders.map((folder) => `pulumi -C ${folder} stack rm --force --stack ${shellWord(target.stack)}`)
        : []),
      "# If the source was retired:",
      ...old.map(({ cli, saved }) => `${cli} state push -force ${saved}`),
    ),
    "## What moved",
    table(
      ["Stack", "Address in cdktf", isPulumi ? "Pulumi URN, after the stack and project" : "New address", "Secrets"],
      resources.map(({ stack, address, target: now, secrets }) => [
        code(stack!),
        code(address),
        code(isPulumi ? now!.split("::").slice(2).join("::") : now!),
        secrets.map(code).join(", "),
      ]),
    ),
  ];
  return `${sections.join("\n\n")}\n`;
}
