// Engines: pulumi
// One definition settles after one apply under every tool, although its API never returns what it was sent.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { tools, workplace } from "./tools.ts";

test.each(Object.keys(tools))("under %s", async (tool) => {
  const place = await workplace();
  const { api, dir, run } = place;
  const { apply, expectSettled } = await tools[tool](place);
  const filter = [{ pattern: "a" }, { pattern: "b" }];
  const first = {
    ...{ url: "HTTP://Example.test", events: ["push", "fork"], note: "mine", retry: { times: 1 }, filter },
    header: ["a", "b"].map((name) => ({ name, value: "1" })),
    signing: { key: "the-signing-key", keyVersion: 1 },
  };

  expect(await apply(first)).toContain("Notes are no longer shown");
  await expectSettled();
  expect([api.writes.splice(0), api.received[0]]).toMatchObject([
    ["POST hooks"],
    { headers: { "x-team": "web" }, body: { signing: first.signing } },
  ]);
  const stateFile = readdirSync(dir).find((name) => name.endsWith(".tfstate"));
  const state = stateFile
    ? readFileSync(join(dir, stateFile), "utf8")
    : await run("pulumi", "stack", "export", "--show-secrets");
  expect([/key_?version/i.test(state), state.includes(first.signing.key)]).toEqual([true, false]);

  // The note is removed behind the engine's back, and the second filter becomes another.
  delete api.only().note;
  const second = { ...first, url: "http://example.test/", region: "eu", filter: [filter[0], { pattern: "c" }] };
  await apply(second);
  await expectSettled();
  expect([api.writes.splice(0), api.only()]).toMatchObject([
    ["PUT hooks"],
    { note: "mine", retry: { waitSeconds: 30 }, filter: [{ filterId: "a-2" }, { filterId: "c-4" }] },
  ]);

  await apply({ ...second, region: "us" });
  expect([api.writes, api.only().region]).toEqual([["DELETE hooks", "POST hooks"], "us"]);
});
