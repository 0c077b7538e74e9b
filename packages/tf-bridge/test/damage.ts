import fc from "fast-check";

/** Text or bytes with a few runs overwritten, dropped or repeated. `filler` gives what is put in. */
export const damaged = (whole, filler) =>
  fc
    .array(fc.tuple(fc.nat(whole.length), fc.nat(6), fc.oneof(filler, fc.nat(whole.length))), {
      minLength: 1,
      maxLength: 3,
    })
    .map((edits) =>
      edits.reduce(
        (text, [at, dropped, added]) =>
          text.slice(0, at) +
          (typeof added === "number" ? text.slice(added, added + 9) : added) +
          text.slice(at + dropped),
        whole,
      ),
    );
export const tokens = fc.constantFrom(
  "",
  ...'{}[]",:\\0-e.'.split(""),
  "null",
  "1e999999",
  "\\ud800",
  '"__proto__"',
  "\0",
);

/** What the reader gives, or undefined if it refuses with its own kind of error. */
export function unlessRefused(kind, read) {
  try {
    return read();
  } catch (error) {
    if (error instanceof kind) return undefined;
    throw error;
  }
}
