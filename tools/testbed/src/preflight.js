// What a command must install, and whether it can. Plain JavaScript, like `catalog.js`.
import { spawnSync } from "node:child_process";
import { catalog, isInstalled } from "./catalog.js";
import { home, quietEnv } from "./layout.js";

/** @typedef {import("./catalog.js").EngineName} EngineName */

/**
 * Whether a program is on PATH, and prints a version that is at least this one.
 * @type {(program: string, args: string[], oldest: string) => boolean}
 */
function isOnPath(program, args, oldest) {
  const { stdout } = spawnSync(program, args, { encoding: "utf8", env: { ...process.env, ...quietEnv } });
  const version = /\d+(\.\d+)+/.exec(stdout ?? "")?.[0];
  return version !== undefined && version.localeCompare(oldest, "en", { numeric: true }) >= 0;
}

const INSTALLERS = {
  micromamba: {
    isThere: () => isOnPath("micromamba", ["--version"], "1.0"),
    advice: "micromamba (https://mamba.readthedocs.io) to install",
  },
  go: {
    isThere: () => isOnPath("go", ["version"], "1.26.6"),
    advice: "Go 1.26.6 or later (https://go.dev/dl) to build",
  },
};

/**
 * Those of these engines that the machine lacks. A recent `pulumi` on PATH serves as well as the pinned one.
 * @type {(wanted: readonly EngineName[]) => EngineName[]}
 */
export const missing = (wanted) =>
  wanted.filter((name) => !isInstalled(name) && !(name === "pulumi" && isOnPath("pulumi", ["version"], "3.247.0")));

/** @type {(megabytes: number) => string} */
const size = (megabytes) => (megabytes < 1000 ? `${megabytes} MB` : `${(megabytes / 1000).toFixed(1)} GB`);

/**
 * Says what installing these engines will write. It throws, naming each program that the machine lacks for that.
 * @type {(names: readonly EngineName[]) => string}
 */
export function announcement(names) {
  const engines = names.map((name) => catalog[name]);
  const lacking = Object.entries(INSTALLERS).flatMap(([program, { isThere, advice }]) => {
    const titles = engines.filter(({ installer }) => installer === program).map(({ title }) => title);
    return titles.length === 0 || isThere() ? [] : [`  - ${advice} ${titles.join(", ")}`];
  });
  if (lacking.length > 0) {
    const other = names.includes("pulumi") ? " With `pulumi` 3.247 or later on PATH, Pulumi is not built." : "";
    throw new Error(`This command needs:\n${lacking.join("\n")}\nPut each on PATH, and run the command again.${other}`);
  }
  const total = engines.reduce((sum, { megabytes }) => sum + megabytes, 0);
  return [
    `Installing into ${home}, once. With the caches of conda and Go, this takes about ${size(total)}:`,
    ...engines.map(({ title, megabytes, installer }) => {
      const from = installer === "go" ? "built from source with Go, which takes minutes" : "prebuilt";
      return `  - ${title}: ${size(megabytes)}, ${from}`;
    }),
  ].join("\n");
}
