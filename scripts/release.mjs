// Gives every package a new version, names the changelog's unreleased entries after it, commits and tags.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { releaseVersion } from "nx/release";

const { values, positionals } = parseArgs({ options: { "dry-run": { type: "boolean" } }, allowPositionals: true });
const [specifier] = positionals;
const UNRELEASED = "## Unreleased\n";
const changelog = readFileSync("CHANGELOG.md", "utf8");

function refuse(reason) {
  console.error(reason);
  process.exit(1);
}
if (positionals.length !== 1)
  refuse("Name the release, as in `npm run release -- minor`: patch, minor, major or a version.");
if (!changelog.includes(UNRELEASED)) refuse('CHANGELOG.md has no heading "## Unreleased". Add it above the changes.');

const dryRun = values["dry-run"];
const { workspaceVersion: version } = await releaseVersion({ specifier, dryRun, stageChanges: true });
if (!dryRun) {
  writeFileSync("CHANGELOG.md", changelog.replace(UNRELEASED, `${UNRELEASED}\n## ${version}\n`));
  const git = (...args) => execFileSync("git", args, { stdio: "inherit" });
  git("add", "CHANGELOG.md");
  git("commit", "--message", `Release ${version}`);
  git("tag", "--annotate", `v${version}`, "--message", `Release ${version}`);
}
