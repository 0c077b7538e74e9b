// Makes any Pulumi TypeScript project able to run Terraform providers.
import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { PLUGIN_NAME } from "@iac-interop/pulumi-tf-host/internal";
import { LOCK_FILE } from "@iac-interop/tf-bridge/internal";
import { execa } from "execa";
import { isSeq, parseDocument } from "yaml";
import { readProject } from "../../../engines/pulumi/project.ts";
import type { Run, Transaction } from "../../../model/ports.ts";
import { messageOf, refusal } from "../../../text/diagnostics.ts";
import { homeOf } from "../sdks.ts";
import { HOST_PACKAGE } from "../vendor.ts";
import { install } from "../write.ts";
import { planVendor } from "./vendor.ts";

const textOf = (file: string): string => new TextDecoder().decode(readFileSync(file));

const projectFileOf = (dir: string): string | undefined =>
  ["Pulumi.yaml", "Pulumi.yml"].map((name) => join(dir, name)).find((file) => existsSync(file));

/** The nearest Pulumi project at or above a folder. It refuses one that is not for Node. */
export async function nodeProjectAround(dir: string, start = dir): Promise<string> {
  const file = projectFileOf(dir);
  if (!file && dirname(dir) !== dir) return nodeProjectAround(dirname(dir), start);
  if (!file)
    throw refusal(
      "no-project",
      `${start} is not in a Pulumi project.`,
      "Run this where Pulumi.yaml is, or make one with `pulumi new typescript`.",
    );
  await readProject(dir);
  const document = parseDocument(textOf(file));
  if (
    (document.getIn(["runtime", "name"]) ?? document.get("runtime")) === "nodejs" &&
    existsSync(join(dir, "package.json"))
  )
    return dir;
  throw refusal("no-project", `${dir} is not a TypeScript project: it needs the runtime nodejs, and a package.json.`);
}

/** Adds the host to `Pulumi.yaml`. A file that has no plugins yet only gets lines at its end. */
async function addPlugin(tx: Transaction, dir: string): Promise<void> {
  const file = projectFileOf(dir)!;
  const text = textOf(file);
  const document = parseDocument(text);
  const [providers, path] = [document.getIn(["plugins", "providers"]), homeOf(dir) === dir ? "./vendor" : "../vendor"];
  if (isSeq(providers) && JSON.stringify(providers).includes(`"${PLUGIN_NAME}"`)) return;
  const isNew = !document.has("plugins");
  if (isSeq(providers)) providers.add({ name: PLUGIN_NAME, path });
  else
    document.set("plugins", {
      ...(document.toJS() as { plugins?: object }).plugins,
      providers: [{ name: PLUGIN_NAME, path }],
    });
  const added = `${/(^|\n)$/.test(text) ? "" : "\n"}plugins:\n  providers:\n    - name: ${PLUGIN_NAME}\n      path: ${path}\n`;
  const result = isNew ? text + added : document.toString({ lineWidth: 0 });
  await tx.write(dir, [[basename(file), text.includes("\r\n") ? result.replace(/\r?\n/g, "\r\n") : result]]);
}

/** The package manager that a project names, or whose lock file it or a workspace above it has. */
function managerOf(dir: string): string {
  const file = projectFileOf(dir);
  const named = file && parseDocument(textOf(file)).getIn(["runtime", "options", "packagemanager"]);
  if (named === "npm" || named === "pnpm" || named === "yarn") return named;
  const [manager] = Object.entries(LOCK_FILES).find(([, name]) => existsSync(join(dir, name))) ?? [];
  return manager ?? (dirname(dir) === dir ? "npm" : managerOf(dirname(dir)));
}

const LOCK_FILES = { pnpm: "pnpm-lock.yaml", yarn: "yarn.lock", npm: "package-lock.json" };

/** Installs a project's dependencies with its own package manager. */
export async function installWithOwn(run: Run, tx: Transaction, dir: string): Promise<void> {
  const [home, manager] = [homeOf(dir), managerOf(dir) as keyof typeof LOCK_FILES];
  await tx.claim(
    join(home, LOCK_FILES[manager]),
    ...(existsSync(join(home, "node_modules")) ? [] : [join(home, "node_modules")]),
  );
  const flags =
    manager === "pnpm" ? ["--no-frozen-lockfile", "--ignore-scripts"] : ["--update-checksums", "--ignore-scripts"];
  const isBerry = existsSync(join(home, ".yarnrc.yml"));
  const options = {
    cwd: home,
    env: { ...run.env, YARN_ENABLE_IMMUTABLE_INSTALLS: "false" },
    extendEnv: false,
    stdin: "ignore",
    cancelSignal: run.signal,
  } as const;
  const installing =
    manager === "npm"
      ? install(run, home)
      : execa(manager, ["install", ...(isBerry ? [] : flags)], options).then(() => {});
  await run.engine(installing).catch((cause: unknown) => {
    throw refusal(
      "npm-failed",
      messageOf(cause),
      `The project's files are as they were. Run \`${manager} install\` before you use it.`,
    );
  });
}

/** Vendors our packages if the project lacks them, or lacks `runtime` among those of its program. It says whether it did. */
export async function setUpProject(tx: Transaction, dir: string, runtime = HOST_PACKAGE): Promise<boolean> {
  await addPlugin(tx, dir);
  const vendor = await planVendor(homeOf(dir), runtime);
  if (!vendor.isNeeded) return false;
  await vendor.write(tx);
  const ignore = join(homeOf(dir), ".gitignore");
  const text = existsSync(ignore) ? textOf(ignore) : "";
  const needed = `${/(^|\n)$/.test(text) ? "" : "\n"}\n# A clone needs these.\n!/vendor/\n!/vendor/*\n!/${LOCK_FILE}\n`;
  if (!text.includes("!/vendor/")) await tx.write(homeOf(dir), [[".gitignore", text + needed]]);
  return true;
}
