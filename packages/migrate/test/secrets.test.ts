import { fromJs, secret, secretPaths, t, unknown } from "@iac-interop/core-values";
import { describe, expect, test } from "vitest";
import { differences, madePlain, pathList } from "../src/model/compare.ts";
import { gatherSecrets, markKnown } from "../src/secrets/known.ts";

const instance = (name, value, config = value) => ({
  name,
  value: fromJs(value),
  config: fromJs(config),
  managed: true,
});
const variable = (name, value) => ({ name, value: secret(value), declared: true });

describe("known secrets", () => {
  test("a public value does not become secret by being put in a secret place", () => {
    const instances = [
      instance("vpc", { id: "vpc-12345678", name: "app-production" }),
      instance("a", { value: secret("vpc-12345678") }),
      instance("b", { value: secret("production") }),
    ];
    expect([...gatherSecrets([], instances, "").origins]).toEqual([]);
  });

  test("a password, a generated secret and a sensitive variable stay secret wherever they are copied", () => {
    const copy = instance("copy", {
      data: "a hunter2hunter2 b",
      keyed: { "generated-1": 1 },
      json: '{"v":"two\\nlines"}',
      n: 123456789,
      other: "x",
    });
    const instances = [
      instance("db", { password: secret("hunter2hunter2") }),
      instance("key", { pem: secret("generated-1") }, { pem: null }),
      copy,
    ];
    const secrets = gatherSecrets([variable("var.v", "two\nlines"), variable("var.n", 123456789)], instances, "");
    expect(secretPaths(markKnown(copy.value, secrets))).toEqual(["data", "json", "keyed", "n"]);
  });

  test("a provider's own copy is marked", () => {
    const own = instance("a", { tags: { k: secret("pw") }, tags_all: { k: "pw" } });
    expect(secretPaths(markKnown(own.value, gatherSecrets([], [own], "")))).toEqual(["tags.k", "tags_all.k"]);
  });

  test("a short secret, or one that is a word of the project, counts only whole", () => {
    const { holds } = gatherSecrets(
      [variable("var.a", "test"), variable("var.b", "password")],
      [],
      "random_password.db",
    );
    expect(["test", "latest", "password", "random_password"].map(holds)).toEqual([true, false, true, false]);
  });
});

describe("comparing values", () => {
  const differ = (a, b, leniency) => pathList(differences(fromJs(a), fromJs(b), leniency));
  const untyped = { untyped: true };

  test("types count, unless one side went through JSON", () => {
    const [list, set] = [fromJs(["b", "a"], t.list(t.string())), fromJs(["a", "b"], t.set(t.string()))];
    expect([
      differ({ k: list }, { k: ["b", "a"] }),
      differ(list, ["b", "a"], untyped),
      differ(set, ["b", "a"], untyped),
    ]).toEqual([["k"], [], []]);
    expect([differ(list, ["a", "b"], untyped), differ(set, ["a", "a"], untyped)]).toEqual([
      ["[0]", "[1]"],
      ["its value"],
    ]);
  });

  test("only a number that a double cannot hold may be text", () => {
    expect([
      differ(2n ** 63n, "9223372036854775808", untyped),
      differ(5, "5", untyped),
      differ("5", 5, untyped),
    ]).toEqual([[], ["its value"], ["its value"]]);
  });

  test("an absent key is not a null, an unknown matches only in a plan, and a secret's keys stay untold", () => {
    expect(differ({ a: null }, {}, untyped)).toEqual(["a"]);
    expect([differ(1, unknown()), differ(1, unknown(), { planned: true })]).toEqual([["its value"], []]);
    expect(differ({ s: secret({ key: 1 }) }, { s: { key: 2 } })).toEqual(["s"]);
  });

  test("a mark may move up or down, and may not go", () => {
    const plain = (a, b) => pathList(madePlain(fromJs(a), fromJs(b)));
    expect([
      plain({ a: secret(1) }, secret({ a: 1 })),
      plain(secret({ a: 1 }), { a: secret(1) }),
      plain({ a: secret([1, 2]) }, { a: [secret(1), 2] }),
    ]).toEqual([[], [], ["a"]]);
  });
});
