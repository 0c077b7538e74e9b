// State records which resources a value came from, and not how. So a reference is inferred from equal values.
import { hasSecret, type Value } from "@iac-interop/core-values";
import {
  child,
  children,
  equals,
  formatNumber,
  isPrimitiveType,
  type Num,
  type Path,
  stepKey,
} from "@iac-interop/core-values/internal";
import { DISTINCT_LENGTH } from "../../secrets/finder.ts";
import type { RecoveredResource } from "./recovered.ts";

/** An attribute, or a part of one, that a value could refer to. */
export interface Referent {
  readonly resource: RecoveredResource;
  readonly path: Path;
  readonly value: Value;
  /** It is known to hold a secret. */
  readonly secret: boolean;
  /** The value with only the marks that Terraform gives it. */
  readonly held: Value;
  /** No argument gave it, so it is not there by the program's choice. */
  readonly generated: boolean;
}

/** Where several attributes hold one value, the first of these says most of it. */
const USUAL = ["arn", "name", "id", "result"];
/** What providers put in an `id` that they have no use for. */
const PLACEHOLDERS: readonly unknown[] = ["none", "-"];

function rank({ path, generated }: Referent): number {
  const usual = USUAL.indexOf(path[0] as string);
  return path.length * 100 + (usual >= 0 ? usual : generated ? 10 : 20);
}

const cache = new WeakMap<RecoveredResource, Referent[]>();

/** The likeliest first. */
function referentsOf(resource: RecoveredResource): Referent[] {
  const { marked, instance, config, block } = resource;
  function below(path: Path, value: Value, held: Value, generated: boolean): Referent[] {
    const inner = children(value);
    const isEmpty = isPrimitiveType(value.type)
      ? value.data === "" || PLACEHOLDERS.includes(value.data)
      : inner.length === 0;
    if (value.isNull || value.type.kind === "bool" || isEmpty) return [];
    const own = { resource, path, value, secret: hasSecret(value), held, generated };
    // An element of a set has no address, and the keys of a secret must not be written.
    if (value.type.kind === "set" || (value.secret && value.data instanceof Map)) return [own];
    return [
      own,
      ...inner.flatMap(([step]) => below([...path, step], child(value, step)!, child(held, step)!, generated)),
    ];
  }
  let found = cache.get(resource);
  if (!found) {
    found = children(marked).flatMap(([name, item]) => {
      const attribute = block.attributes.get(name as string);
      if (attribute?.deprecated || name === "tags_all") return [];
      const generated =
        name === "id" || Boolean(attribute?.computed && !attribute.optional && child(config, name)!.isNull);
      return below([name], item, child(instance.value, name)!, generated);
    });
    cache.set(
      resource,
      found.sort((a, b) => rank(a) - rank(b)),
    );
  }
  return found;
}

const lengthOf = ({ type, data }: Value): number =>
  typeof data === "string" ? data.length : type.kind === "number" ? formatNumber(data as Num).length : Infinity;

/** The resource that a value started from. Where two unrelated ones hold it, either could be wrong, so neither is taken. */
function original(matches: readonly Referent[]): Referent | undefined {
  const holders = new Set(matches.map(({ resource }) => resource.address));
  const first = matches.filter(({ resource }) => !resource.instance.dependencies.some((each) => holders.has(each)));
  return first.every(({ resource }) => resource === first[0]!.resource) ? first[0] : undefined;
}

export interface Referents {
  /** `certain` says that nothing else in the argument can explain its dependencies, so even a short value is a match. */
  whole(value: Value, certain: boolean): Referent | undefined;
  /** A text, cut at each attribute of 8 characters or more that stands in it between delimiters. */
  within(text: string, secret: boolean): (string | Referent)[];
}

const isWordAt = (text: string, index: number): boolean => /[\p{L}\p{N}]/u.test(text[index] ?? "");

/** Where `part` stands in a text with no letter or digit on either side, or -1. */
export function delimited(text: string, part: string): number {
  let at = text.indexOf(part);
  while (at >= 0 && (isWordAt(text, at - 1) || isWordAt(text, at + part.length))) at = text.indexOf(part, at + 1);
  return at;
}

/** With `areNamed`, state says that the argument comes from these resources, so a short value of theirs counts too. */
export function referentsAmong(resources: readonly RecoveredResource[], areNamed = false): Referents {
  const all = resources.flatMap(referentsOf);
  // Tags and the like repeat from one resource to the next without coming from it.
  const distinct = all.filter(
    ({ generated, path }) => generated || path.every((step) => typeof stepKey(step) === "number" || step === path[0]),
  );

  function within(text: string, secret: boolean): (string | Referent)[] {
    const inside = (areNamed ? all : distinct).filter(
      ({ value: { data }, ...each }) =>
        typeof data === "string" &&
        data.length >= (areNamed ? 3 : DISTINCT_LENGTH) &&
        (secret || !each.secret) &&
        delimited(text, data) >= 0,
    );
    const texts = [...new Set(inside.map(({ value }) => value.data as string))].sort((a, b) => b.length - a.length);
    let parts: (string | Referent)[] = [text];
    for (const part of texts) {
      const referent = original(inside.filter(({ value }) => value.data === part));
      const cut = (piece: string | Referent): (string | Referent)[] => {
        const at = referent && typeof piece === "string" ? delimited(piece, part) : -1;
        if (at < 0) return [piece];
        return [(piece as string).slice(0, at), referent!, ...cut((piece as string).slice(at + part.length))];
      };
      parts = parts.flatMap(cut);
    }
    return parts.filter((piece) => piece !== "");
  }

  function whole(value: Value, certain: boolean): Referent | undefined {
    const secret = hasSecret(value);
    const isLong = lengthOf(value) >= DISTINCT_LENGTH && isPrimitiveType(value.type);
    const pool = certain || areNamed ? all : isLong ? distinct : distinct.filter(({ generated }) => generated);
    return original(pool.filter((each) => (secret || !each.secret) && equals(each.value, value)));
  }

  return { whole, within };
}
