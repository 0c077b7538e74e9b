import { existsSync, readdirSync } from "node:fs";
import { join, resolve, sep } from "node:path";

const tierOf = (file) => /\.(engine|e2e)\.test\.ts$/.exec(file)?.[1] ?? "unit";
const COMMANDS = { unit: "npm run test:unit", engine: "npm test", e2e: "npm run e2e" };

function testFiles(root) {
  const workspaces = ["packages", "tools", "e2e"].flatMap((group) =>
    readdirSync(join(root, group)).map((name) => `${group}/${name}/test`),
  );
  return workspaces
    .filter((dir) => existsSync(join(root, dir)))
    .flatMap((dir) => readdirSync(join(root, dir)).map((name) => `${dir}/${name}`))
    .filter((file) => file.endsWith(".test.ts"));
}

/**
 * The test files of these tiers that a command's arguments ask for. Its paths come first, and the rest go to vitest.
 * A path is a file, a folder, or any part of a path. The name of a workspace in `e2e/` stands for all of its tests, of any tier.
 */
export function chooseTests(root, tiers, args) {
  const flagsAt = [...args, "-"].findIndex((word) => word.startsWith("-"));
  const all = testFiles(root);
  const inTiers = (file) => tiers.includes(tierOf(file));

  function named(word) {
    const workspace = all.filter((file) => file.startsWith(`e2e/${word}/`));
    if (tiers.includes("e2e") && workspace.length > 0) return workspace;
    const path = resolve(process.env.INIT_CWD ?? root, word);
    const matches = all.filter((file) =>
      existsSync(path) ? (join(root, file) + sep).startsWith(path + sep) : file.includes(word),
    );
    if (matches.some(inTiers)) return matches.filter(inTiers);
    if (matches.length > 0)
      throw new Error(`The tests in ${word} belong to another command: ${COMMANDS[tierOf(matches[0])]} -- ${word}`);
    const workspaces = readdirSync(join(root, "e2e")).join(", ");
    throw new Error(`No test has "${word}" in its path. The e2e workspaces are: ${workspaces}.`);
  }
  const files = flagsAt === 0 ? all.filter(inTiers) : [...new Set(args.slice(0, flagsAt).flatMap(named))];
  return { files, flags: args.slice(flagsAt) };
}
