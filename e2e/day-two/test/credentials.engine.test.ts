// Engines: pulumi
// A service on loopback that takes only the token that is now in a file, as a cluster takes only a fresh one.
import { once } from "node:events";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { openWorkbench } from "@iac-interop/e2e-terraform-to-pulumi/workbench";
import { tempDir } from "@iac-interop/testbed";
import { afterAll, beforeAll, expect, test } from "vitest";
import { migrated } from "./migrated.ts";

const tokenFile = join(tempDir(), "token");
const things = new Map();
let [tokens, refusesAll] = [0, false];
const rotate = () => writeFileSync(tokenFile, `made-up-token-${++tokens}`);
const server = createServer(async (request, response) => {
  const body = await text(request);
  if (refusesAll || request.headers.authorization !== `Bearer ${readFileSync(tokenFile, "utf8")}`)
    return response.writeHead(401).end("token expired");
  const id = request.url.split("/")[2] ?? JSON.parse(body).id;
  if (request.method === "DELETE") things.delete(id);
  else if (body) things.set(id, body);
  response.writeHead(things.has(id) || request.method === "DELETE" ? 200 : 404).end(things.get(id) ?? "{}");
  // The token that the source's state holds has expired before the migration starts.
  if (request.method === "POST" && tokens === 1) rotate();
});

let bench, it;
beforeAll(async () => {
  rotate();
  await once(server.listen(0, "127.0.0.1"), "listening");
  bench = await openWorkbench({ cloud: false });
  const variables = { token_file: tokenFile, uri: `http://127.0.0.1:${server.address().port}` };
  it = await migrated(bench, "rotating-token", { variables });
});
afterAll(() => Promise.all([bench?.stop(), server.close()]));

test("with yet another token, a plain update finds that the object has drifted, and mends it", async () => {
  rotate();
  things.set("a", '{"id":"a","size":9}');
  await it.up();
  expect(JSON.parse(things.get("a")).size).toBe(1);
});

test("a token that does not work fails the preview, and TF_LOG shows the provider's log", async () => {
  refusesAll = true;
  const log = join(tempDir(), "log");
  await expect(it.pulumi(["preview"], { env: { TF_LOG: "trace", TF_LOG_PATH: log } })).rejects.toThrow(/401/);
  refusesAll = false;
  expect(readFileSync(log, "utf8")).toMatch(/\[TRACE\] terraform-provider-restapi\S*: .*ReadResource/);
});

test("a resource with no provider gets the program's, and an awaited data source keeps its secret", async () => {
  appendFileSync(
    join(it.out, "index.ts"),
    `new restapi.Object("more", { path: "/things", data: '{"id":"b"}' });
const file = await local.getSensitiveFile({ filename: ${JSON.stringify(tokenFile)} });
export const [content, filename] = [file.content, file.filename.length > 0];\n`,
  );
  await it.up();
  expect([...things.keys()]).toEqual(["a", "b"]);
  expect(JSON.parse(await it.pulumi(["stack", "output", "--json"]))).toEqual({ content: "[secret]", filename: true });
  expect(await bench.run(it.out, "npx", ["tsc"], { reject: false })).toBe("");
});
