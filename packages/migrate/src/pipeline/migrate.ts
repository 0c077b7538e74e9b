import { join, resolve } from "node:path";
import { missingEdges } from "../checks/graph.ts";
import { without } from "../model/edges.ts";
import type { Estate, Root } from "../model/estate.ts";
import { type Manifest, MANIFEST_FILE, REPORT_FILE, type StackRecord } from "../model/manifest.ts";
import type { DryRun, Edges } from "../model/observation.ts";
import type { MigrateOptions } from "../model/options.ts";
import type { MigratedStack, Run, Transaction, Translation, Translator } from "../model/ports.ts";
import type { Report } from "../model/report.ts";
import { manifestText, readManifest, recordSource, withMigration } from "../record/manifest.ts";
import { recordVariables } from "../record/variables.ts";
import { markdownOf } from "../report/markdown.ts";
import { amongOthers, migrationReport, type StackResult } from "../report/report.ts";
import { checkOut, claimOut } from "../run/out-dir.ts";
import { inStack, redacted, refusal, withStack } from "../text/diagnostics.ts";
import { count } from "../text/words.ts";
import { concludeAddition, projectToJoin, refuseSharedState } from "./add-stack.ts";
import { checkStack, observeTargets, startPlans, VERIFYING } from "./check.ts";
import type { Route } from "./route.ts";

const edgeTable = (edges: Edges): StackRecord["excusedEdges"] =>
  Object.fromEntries(Array.from(edges, ([from, to]) => [from, [...to].sort()]));

function recordStack(
  root: Root,
  translation: Translation,
  { owner }: MigratedStack,
  dryRun: DryRun | Error | undefined,
): StackRecord {
  const { folder, engine, backend, addresses, deployment } = root;
  // Until a dry run shows which dependencies are missing, any that is not sure to carry a value may be.
  const missing = !dryRun || dryRun instanceof Error ? deployment.edges : missingEdges(deployment, dryRun);
  return {
    folder,
    engine,
    revision: deployment.revision,
    variables: recordVariables(deployment.givenVariables, translation.secretVariables),
    backend,
    addresses,
    excusedEdges: edgeTable(without(missing, translation.firmEdges)),
    target: { ...translation.record, owner },
  };
}

/** Steps two to five of a migration: translate, write, import and verify. `claim` takes the output once nothing has been refused. */
export async function moveRoots<Code>(
  run: Run,
  { from, to }: Route,
  estate: Estate<Code>,
  translator: Translator<Code>,
  options: MigrateOptions,
  claim: (translations: readonly Translation[]) => Promise<Transaction>,
  record: (tx: Transaction, manifest: Manifest) => Promise<void> = async () => {},
): Promise<{ tx: Transaction; manifest: Manifest; report: Report }> {
  const [out, { roots }] = [resolve(options.out), estate];
  const plans = options.verify === false ? undefined : startPlans(run, roots);

  run.progress(
    `[2/5] Translating ${count(roots.flatMap(({ deployment }) => deployment.resources).length, "resource")}`,
  );
  const translations: Translation[] = [];
  for (const root of roots) translations.push(await inStack(root.folder, () => translator.translate(root, estate)));

  const tx = await claim(translations);
  const stacks: MigratedStack[] = [];
  for (const [index, { folder }] of roots.entries()) {
    const translation = translations[index]!;
    run.progress(`[3/5] Writing to ${join(options.out, folder)}`);
    await inStack(folder, () => translation.write(tx));
    run.progress("[4/5] Importing the state");
    stacks.push(await inStack(folder, () => translation.importState(tx)));
  }

  if (plans) run.progress(`[5/5] ${VERIFYING}`);
  const observations = plans && (await observeTargets(roots, stacks));
  const notes = roots.flatMap((root, i) =>
    withStack(
      root.folder,
      [root, translations[i]!, stacks[i]!].flatMap(({ notes }) => notes),
    ),
  );
  const manifest: Manifest = {
    format: 2,
    from,
    to,
    source: recordSource(out, estate),
    allowPendingChanges: options.allowPendingChanges,
    stacks: roots.map((root, i) => recordStack(root, translations[i]!, stacks[i]!, observations?.[i]!.dryRun)),
    diagnostics: redacted(run, notes),
  };
  await record(tx, manifest);

  const results: StackResult[] = [];
  for (const [i, root] of roots.entries()) {
    const findings = observations ? await checkStack(run, root, manifest, await plans[i]!, observations[i]!) : {};
    results.push({ root, stack: stacks[i]!, findings });
  }
  return { tx, manifest, report: migrationReport(run, out, manifest, results) };
}

/** The five steps of a migration on any route: read, translate, write, import and verify. */
export async function migrateEstate(run: Run, route: Route, options: MigrateOptions): Promise<Report> {
  const [dir, out] = [resolve(options.dir), resolve(options.out)];
  const { read, target } = route;
  const earlier = await projectToJoin(out, route);
  const translator = await (earlier
    ? target.addStack!(run, out, options, earlier.stacks[0]!.target)
    : target.begin(run, out, options));
  if (!earlier) await checkOut(out, dir);

  run.progress(`[1/5] Reading ${options.dir}`);
  const estate = await read(run, dir, options);
  const clash = estate.roots.find(
    ({ folder }) => [MANIFEST_FILE, REPORT_FILE].includes(folder) || folder.startsWith("."),
  );
  if (clash)
    throw refusal(
      "name-taken",
      `The stack ${clash.folder} has the name of a file that a migration writes.`,
      "Rename it first.",
    );

  function claim([first]: readonly Translation[]): Promise<Transaction> {
    if (earlier) refuseSharedState(earlier, estate.roots[0]!, first!.record.stack);
    return claimOut(run, out, earlier && "project");
  }
  let whole: Manifest;
  const { tx, report } = await moveRoots(run, route, estate, translator, options, claim, async (files, manifest) => {
    // Another stack may have been added since the first look.
    whole = earlier ? withMigration(await readManifest(out), manifest) : manifest;
    await files.write(out, [[MANIFEST_FILE, manifestText(whole)]]);
  });
  const guide = estate.guide(report);
  if (earlier) return concludeAddition(run, tx, amongOthers(report, whole!), guide);
  await tx.write(out, [[REPORT_FILE, markdownOf(report, guide, translator.guide(report, guide.remarks))]]);
  run.signal.throwIfAborted();
  return { ...report, ...(guide.loss && { loss: guide.loss }) };
}
