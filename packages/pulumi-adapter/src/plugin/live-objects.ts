// Terraform deletes what has left the configuration while it creates the rest. Pulumi deletes it last, and by then
// another resource may have taken over the same object: `page[1]` now has the key that `page[2]` had. So a delete is
// checked against the objects that the program still has.
import { type Applied, applyChange, destroyObject } from "@iac-interop/core-resources";
import { hasErrors, type ResourceObject } from "@iac-interop/core-resources/internal";
import { reveal, type Value } from "@iac-interop/core-values";
import { child, children } from "@iac-interop/core-values/internal";
import { inputsDigest } from "../state/declaration.ts";
import type { WireObject } from "../wire/wire.ts";
import { type Call, plan, readObject } from "./call.ts";
import { messages } from "./report.ts";

interface Live {
  readonly call: Call;
  readonly object: ResourceObject;
  readonly names: Names;
  /** The last check that it is still there, and its repair. One runs at a time. */
  repair?: Promise<void>;
}

/** What can show that two objects of a type are one. No provider says which of these is unique. */
type Names = Readonly<Record<"identity" | "id" | "arguments", string | undefined>>;

/** What more live objects than this have in common is not a name. */
const MOST_NAMESAKES = 3;

function namesOf({ type, layout }: Call, { value, identity }: ResourceObject, inputs: WireObject): Names {
  const text = (kind: string, item: Value | undefined): string | undefined =>
    item && !item.isNull ? `${type} ${kind} ${String(reveal(item))}` : undefined;
  const required = [...layout.schema.block.attributes].filter(([, attribute]) => attribute.required);
  const given = required.map(([name]) => text(name, child(value, name))).join();
  return {
    identity:
      identity && children(identity.value).some(([, part]) => !part.isNull)
        ? text("identity", identity.value)
        : undefined,
    id: text("id", child(value, "id")),
    arguments: given || `${type} ${inputsDigest(inputs)}`,
  };
}

/** Whether a new object would take over an old one, as far as their required arguments show. */
export function takesOver(call: Call, planned: Value, old: Call, prior: ResourceObject): boolean {
  return (
    namesOf(call, { ...prior, value: planned }, call.inputs).arguments === namesOf(old, prior, old.oldInputs).arguments
  );
}

type Turn = "create" | "delete";

/** Gives a function that runs creates together and deletes together, and never a create beside a delete. */
function turns(): <T>(turn: Turn, work: () => Promise<T>) => Promise<T> {
  let [current, running] = ["create" as Turn, 0];
  let waiting: { turn: Turn; start(): void }[] = [];
  return async (turn, work) => {
    if (running > 0 && (current !== turn || waiting.length > 0))
      await new Promise<void>((start) => waiting.push({ turn, start }));
    else [current, running] = [turn, running + 1];
    try {
      return await work();
    } finally {
      if (--running === 0 && waiting.length > 0) {
        current = waiting[0]!.turn;
        const next = waiting.filter((each) => each.turn === current);
        [running, waiting] = [next.length, waiting.filter((each) => each.turn !== current)];
        for (const { start } of next) start();
      }
    }
  };
}

function failOn({ layout }: Call, { diagnostics }: Applied): void {
  if (hasErrors(diagnostics)) throw new Error(messages(diagnostics, "error", layout.mapping).join("\n"));
}

/** Makes an object again that a delete took with it. That helps only if its state still finds it afterwards. */
async function restore({ call, object }: Live): Promise<void> {
  const { provider, type, run, name } = call;
  if (await readObject(call, object)) return;
  const made = await run(applyChange(provider, await plan(call, call.inputs)));
  if (made.object && !hasErrors(made.diagnostics) && (await readObject(call, object)))
    return void (await call.log.warn("The delete of another resource took this object with it, so it was made again."));
  if (made.object) await run(destroyObject(provider, { type, prior: made.object }));
  throw new Error(
    `This delete took the object of ${name.name} with it. Run \`pulumi up --refresh\` to make that again.`,
  );
}

/** The objects of the resources that the program has registered in this run. */
export class LiveObjects {
  readonly #byUrn = new Map<string, Live>();
  readonly #byName = new Map<string, Set<Live>>();
  readonly #turns = new Map<string, ReturnType<typeof turns>>();

  has(urn: string): boolean {
    return this.#byUrn.has(urn);
  }

  /** Records the object that a resource now has, or that it has none. */
  set(call: Call, object: ResourceObject | undefined): void {
    const old = this.#byUrn.get(call.urn);
    for (const name of Object.values(old?.names ?? {})) this.#byName.get(name!)?.delete(old!);
    this.#byUrn.delete(call.urn);
    if (!object) return;
    const live = { call, object, names: namesOf(call, object, call.inputs) };
    this.#byUrn.set(call.urn, live);
    for (const name of Object.values(live.names))
      if (name) this.#byName.set(name, (this.#byName.get(name) ?? new Set<Live>()).add(live));
  }

  create(call: Call, work: () => Promise<Applied>): Promise<Applied> {
    return this.#inTurn(call, "create", async () => {
      const applied = await work();
      this.set(call, applied.object);
      return applied;
    });
  }

  /** The name of the resource that has taken over this object, if one has. */
  async heirOf(call: Call, prior: ResourceObject): Promise<string | undefined> {
    const names = namesOf(call, prior, call.oldInputs);
    for (const { call: other, names: theirs } of this.#namesakes(names)) {
      if (names.id !== theirs.id) continue;
      if (names.identity && names.identity === theirs.identity) return other.name.name;
      // An id can be a hash of the contents, or unique only in a region. Then the rest would need a replacement.
      const now = names.id && (await readObject(call, prior));
      const ignoringNothing = { ...other, ignoreChanges: [], declaration: undefined };
      if (now && (await plan(ignoringNothing, other.inputs, { ...now, status: "ready" })).action !== "replace")
        return other.name.name;
    }
    return undefined;
  }

  /** Deletes an object, unless it is now another resource's. Any that it may have been is read again afterwards. */
  delete(call: Call, prior: ResourceObject): Promise<void> {
    return this.#inTurn(call, "delete", async () => {
      const heir = await this.heirOf(call, prior);
      if (heir) return void (await call.log.info(`The object was kept, because it now belongs to ${heir}.`));
      const namesakes = this.#namesakes(namesOf(call, prior, call.oldInputs));
      // One that was overwritten is gone, and its delete would take what replaced it.
      if (namesakes.length > 0 && !(await readObject(call, prior))) return;
      const existing = await Promise.all(namesakes.map((live) => readObject(live.call, live.object)));
      failOn(call, await call.run(destroyObject(call.provider, { type: call.type, prior, timeout: call.timeout })));
      for (const live of namesakes.filter((_, i) => existing[i]))
        await (live.repair = Promise.resolve(live.repair).then(() => restore(live)));
    });
  }

  #namesakes(names: Names): Live[] {
    const groups = Object.values(names).map((name) => [...(this.#byName.get(name!) ?? [])]);
    return [...new Set(groups.filter((group) => group.length <= MOST_NAMESAKES).flat())];
  }

  #inTurn<T>({ type }: Call, turn: Turn, work: () => Promise<T>): Promise<T> {
    if (!this.#turns.has(type)) this.#turns.set(type, turns());
    return this.#turns.get(type)!(turn, work);
  }
}
