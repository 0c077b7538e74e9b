import {
  collectionType,
  dynamicType,
  isCollectionType,
  isPrimitiveType,
  memberTypes,
  objectType,
  tupleType,
  typeEquals,
  type CollectionType,
  type ObjectType,
  type TupleType,
  type Type,
} from "./type.ts";

/**
 * Whether values of one type convert to another. With `certain`, only if every value does: a number is always a
 * string, but not every string is a number.
 */
export function convertible(from: Type, to: Type, certain = false): boolean {
  if (from === to || to.kind === "dynamic") return true;
  if (from.kind === "dynamic") return !certain;
  if (isPrimitiveType(to)) {
    return (
      isPrimitiveType(from) && (from.kind === to.kind || to.kind === "string" || (!certain && from.kind === "string"))
    );
  }
  if (to.kind === "tuple") {
    if (from.kind !== "tuple" || from.elements.length !== to.elements.length) return false;
    return from.elements.every((element, i) => convertible(element, to.elements[i]!, certain));
  }
  if (to.kind === "object") {
    if (from.kind !== "object" && (from.kind !== "map" || certain)) return false;
    return [...to.attributes].every(([name, wanted]) => {
      const optional = to.optionalAttributes.has(name);
      if (from.kind !== "object") return optional || convertible(from.element, wanted);
      const given = from.attributes.get(name);
      return given ? convertible(given, wanted, certain) : optional;
    });
  }
  if (isCollectionType(from)) {
    if ((from.kind === "map") !== (to.kind === "map")) return false;
    return !(certain && from.kind === "list" && to.kind === "set") && convertible(from.element, to.element, certain);
  }
  if (from.kind !== (to.kind === "map" ? "object" : "tuple")) return false;
  const element = elementFor(from, to, certain);
  return element !== undefined && memberTypes(from).every((member) => convertible(member, element, certain));
}

/** The element type that a tuple's or object's members take in a collection. They choose it if the target does not. */
export function elementFor(from: Type, to: CollectionType, certain = false): Type | undefined {
  const members = memberTypes(from);
  if (to.element.kind !== "dynamic" || members.length === 0) return to.element;
  const common = unify(members, certain);
  const undecided = common?.kind === "dynamic" && members.some((member) => member.kind !== "dynamic");
  return undecided && to.kind !== "map" ? undefined : common;
}

/** The one type that all of these convert to, by Terraform's rules, or undefined if there is none. */
export function unify(given: readonly Type[], certain = false): Type | undefined {
  const types = distinct(given);
  if (types.length <= 1) return types[0];
  const kinds = new Set(types.map((type) => type.kind));
  const hasDynamic = kinds.delete("dynamic");
  const typed = types.filter((type) => type.kind !== "dynamic");

  if (kinds.size === 1 && !isPrimitiveType(typed[0]!)) return hasDynamic ? dynamicType : unifyAlike(typed, certain);
  if (kinds.has("object") && kinds.has("tuple")) return undefined;
  for (const [collection, structure] of [
    ["map", "object"],
    ["list", "tuple"],
  ] as const) {
    if (kinds.size !== 2 || !kinds.has(collection) || !kinds.has(structure)) continue;
    const gathered = asCollection(
      collection,
      typed.filter((type) => type.kind === structure),
      certain,
    );
    const common =
      gathered &&
      unify(
        types.map((type) => (type.kind === structure ? gathered : type)),
        certain,
      );
    if (common?.kind === collection) return common;
  }
  return byPreference(types).find((candidate) => types.every((type) => convertible(type, candidate, certain)));
}

function distinct(types: readonly Type[]): Type[] {
  const kept: Type[] = [];
  for (const type of types) if (!kept.some((other) => typeEquals(other, type))) kept.push(type);
  return kept;
}

function takesAll(candidate: Type | undefined, types: readonly Type[], certain: boolean): Type | undefined {
  return candidate && types.every((type) => convertible(type, candidate, certain)) ? candidate : undefined;
}

function asCollection(kind: CollectionType["kind"], types: readonly Type[], certain: boolean): Type | undefined {
  const element = unify(types.flatMap(memberTypes), certain);
  return takesAll(element && collectionType(kind, element), types, certain);
}

/** Types of one kind. Structures of one layout unify member by member, and others become a collection. */
function unifyAlike(types: readonly Type[], certain: boolean): Type | undefined {
  const first = types[0] as CollectionType | TupleType | ObjectType;
  if (isCollectionType(first)) return asCollection(first.kind, types, certain);
  if (types.every((type) => sameLayout(first, type))) {
    const rows = types.map(memberTypes);
    const members = rows[0]!.map((_, i) =>
      unify(
        rows.map((row) => row[i]!),
        certain,
      ),
    );
    if (!members.every((member) => member !== undefined)) return undefined;
    const names = first.kind === "object" ? [...first.attributes.keys()] : undefined;
    const common = names ? objectType(names.map((name, i) => [name, members[i]!])) : tupleType(members);
    if (takesAll(common, types, certain)) return common;
  }
  return asCollection(first.kind === "object" ? "map" : "list", types, certain);
}

function sameLayout(a: Type, b: Type): boolean {
  if (a.kind === "tuple") return b.kind === "tuple" && a.elements.length === b.elements.length;
  if (a.kind !== "object" || b.kind !== "object") return false;
  return a.attributes.size === b.attributes.size && [...a.attributes.keys()].every((name) => b.attributes.has(name));
}

const MORE_GENERAL = new Set(["string>number", "string>bool", "list>tuple", "list>set", "tuple>set", "map>object"]);

/** Whether `a` is tried before `b` as the common type. */
function preferred(a: Type, b: Type): boolean {
  if (a.kind !== b.kind) return b.kind === "dynamic" || MORE_GENERAL.has(`${a.kind}>${b.kind}`);
  if (!isCollectionType(a) && !sameLayout(a, b)) return false;
  const [mine, theirs] = [memberTypes(a), memberTypes(b)];
  return mine.some((type, i) => preferred(type, theirs[i]!)) && !mine.some((type, i) => preferred(theirs[i]!, type));
}

function byPreference(types: readonly Type[]): Type[] {
  const ordered: Type[] = [];
  for (let rest = types; ;) {
    const ready = rest.filter((type) => !rest.some((other) => preferred(other, type)));
    if (ready.length === 0) return ordered;
    ordered.push(...ready);
    rest = rest.filter((type) => !ready.includes(type));
  }
}
