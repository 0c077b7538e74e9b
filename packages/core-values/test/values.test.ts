import { inspect } from "node:util";
import fc from "fast-check";
import { describe, expect, expectTypeOf, test, vi } from "vitest";
import {
  convert,
  fromJs,
  get,
  isKnown,
  isSecret,
  reveal,
  secret,
  secretPaths,
  t,
  toJs,
  unknown,
  ValueError,
} from "../src/index.ts";
import { equals, formatType, typeOf, type Infer } from "../src/internal.ts";

function failure(run) {
  try {
    run();
  } catch (error) {
    expect(error).toBeInstanceOf(ValueError);
    return error;
  }
  throw new Error("It did not fail.");
}

describe("plain JavaScript", () => {
  const { tree } = fc.letrec((tie) => ({
    tree: fc.oneof(
      { maxDepth: 4 },
      fc.constant(null),
      fc.boolean(),
      fc.double({ noNaN: true }),
      fc.bigInt({ min: 2n ** 53n, max: 2n ** 600n }),
      fc.string({ unit: "binary" }),
      fc.array(tie("tree"), { maxLength: 3 }),
      fc
        .array(fc.tuple(fc.oneof(fc.string(), fc.constantFrom("__proto__", "constructor", "10")), tie("tree")), {
          maxLength: 3,
        })
        .map(Object.fromEntries),
    ),
  }));

  test("comes back as it went in", () => {
    fc.assert(fc.property(tree, (js) => void expect(toJs(fromJs(js))).toEqual(js)));
  });

  test("keeps a value's exact type on the way out and in again", () => {
    const type = t.object({ none: t.list(t.number()), names: t.set(t.string()), absent: t.map(t.bool()).optional() });
    const value = fromJs({ none: [], names: ["b", "a", "b"] }, type);
    expect(toJs(value)).toEqual({ absent: null, names: ["a", "b"], none: [] });
    expect(equals(fromJs(toJs(value)), value)).toBe(true);
    expect(equals(fromJs(structuredClone(toJs(value))), value)).toBe(false);
  });

  test("forgets that type once the program has changed the contents beyond it", () => {
    const list = toJs(fromJs(["a"], t.list(t.string())));
    list.push(1);
    expect(formatType(typeOf(fromJs(list)))).toBe("tuple([string, number])");
  });

  test.each([
    [{ when: [new Date()] }, undefined, "type", "when[0]"],
    [[1, undefined], undefined, "type", "[1]"],
    [{ "a.b": NaN }, undefined, "inexact", '["a.b"]'],
    [{ text: "a\ud800" }, undefined, "inexact", "text"],
    [{ port: "80" }, t.object({ port: t.number() }), "type", "port"],
    [{ prot: 80 }, t.object({ port: t.number().optional() }), "type", "prot"],
    [[{}], t.list(t.object({ port: t.number() })), "missing", "[0].port"],
  ])("is refused with its path where it has no exact value: %j", (js, type, code, path) => {
    expect(failure(() => fromJs(js, type))).toMatchObject({ code, path });
  });

  test("is refused if it holds itself", () => {
    const loop = [];
    loop.push(loop);
    expect(failure(() => fromJs(loop)).code).toBe("limit");
  });
});

describe("a secret", () => {
  const value = fromJs({ user: "bot", rule: [{ tags: { "a.b": secret("hunter2") } }] });

  test("is in no printed form", () => {
    const forms = [
      String(value),
      JSON.stringify(value),
      inspect(value),
      inspect(value, { customInspect: false, showHidden: true, depth: null }),
    ];
    for (const form of forms) expect(form).not.toContain("hunter2");
    for (const form of forms.slice(0, 3)) expect(form).toContain("[secret]");
  });

  test("must be revealed to be read", () => {
    expect(secretPaths(value)).toEqual(['rule[0].tags["a.b"]']);
    expect(failure(() => toJs(value))).toMatchObject({ code: "secret", path: 'rule[0].tags["a.b"]' });
    expect(toJs(get(value, "user"))).toBe("bot");
    expect(toJs(reveal(get(value, secretPaths(value)[0])))).toBe("hunter2");
  });

  test("covers its parts, its keys and its conversions", () => {
    const whole = secret({ "hidden-key": "hidden-text" });
    expect(secretPaths(whole)).toEqual([""]);
    expect(isSecret(get(whole, "hidden-key"))).toBe(true);
    expect(secretPaths(convert(fromJs([1, secret(2)]), t.list(t.string())))).toEqual(["[1]"]);
    expect(failure(() => convert(whole, t.map(t.number()))).message).not.toContain("hidden");
  });

  test("in a set hides all of the set, whose order would tell", () => {
    expect(secretPaths(fromJs(["a", secret("b")], t.set(t.string())))).toEqual([""]);
  });

  test("is known to another copy of the package", async () => {
    vi.resetModules();
    const other = await import("../src/index.ts");
    expect(other.fromJs).not.toBe(fromJs);
    expect(other.secretPaths(other.fromJs([value]))).toEqual(['[0].rule[0].tags["a.b"]']);
    expect(other.toJs(other.reveal(secret(2n ** 64n)))).toBe(2n ** 64n);
    expect(failure(() => other.toJs(value)).code).toBe("secret");
  });
});

describe("an unknown", () => {
  test("has a type, can be secret, and has no plain form", () => {
    const value = fromJs({ id: secret(unknown(t.string())), port: unknown(t.number()) });
    expect([isKnown(value), secretPaths(value)]).toEqual([false, ["id"]]);
    expect(failure(() => toJs(reveal(value)))).toMatchObject({ code: "unknown", path: "id" });
    expect(formatType(typeOf(get(unknown(t.list(t.object({ a: t.bool() }))), "[3].a")))).toBe("bool");
  });

  test("keeps through a conversion the refinements that still hold", () => {
    const list = unknown(t.list(t.number()), { notNull: true, minLength: 2, maxLength: 5 });
    expect(convert(list, t.set(t.string())).refinements).toEqual({ notNull: true, minLength: 1, maxLength: 5 });
  });

  test("becomes known when its refinements leave one possibility", () => {
    expect(String(unknown(t.list(t.string()), { notNull: true, minLength: 2, maxLength: 2 }))).toBe(
      "[[unknown], [unknown]]",
    );
  });
});

describe("builders", () => {
  const rule = t.object({ port: t.number().default(443), note: t.string().optional(), key: t.string().secret() });

  test("fill in defaults and mark secrets, in fromJs and in convert", () => {
    for (const value of [
      fromJs([{ key: "k" }], t.list(rule)),
      convert(fromJs([{ key: "k", port: null }]), t.list(rule)),
    ]) {
      expect(toJs(reveal(value))).toEqual([{ key: "k", note: null, port: 443 }]);
      expect(secretPaths(value)).toEqual(["[0].key"]);
      expect(formatType(typeOf(value))).toBe("list(object({ key = string, note = string, port = number }))");
    }
    expectTypeOf<Infer<typeof rule>>().toEqualTypeOf<{ port: number; note: string | null; key: string }>();
  });

  test("a failed conversion names its path", () => {
    expect(failure(() => convert(fromJs([{ key: "k", port: "http" }]), t.list(rule)))).toMatchObject({
      code: "type",
      path: "[0].port",
    });
  });
});

test("equality tells a tuple from a list, and a typed null from an untyped one", () => {
  expect(equals(fromJs(["a"]), fromJs(["a"], t.list(t.string())))).toBe(false);
  expect(equals(fromJs(null), fromJs(null, t.string()))).toBe(false);
  expect(equals(fromJs(10n ** 30n), fromJs(1e30))).toBe(true);
});
