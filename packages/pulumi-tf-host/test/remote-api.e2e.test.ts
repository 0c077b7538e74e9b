// Engines: pulumi
// A provider on protocol 6, against a server of the test's own.
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, expect, it } from "vitest";
import { project } from "./project.ts";

const objects = new Map();
const requests = [];
let refused;
const server = createServer(async (request, response) => {
  const body = await text(request);
  const id = request.url.split("/")[2] ?? JSON.parse(body).id;
  requests.push(`${request.method} ${id} ${request.headers.authorization}`);
  if (request.method === refused) return response.writeHead(400).end("no room");
  if (request.method === "DELETE") objects.delete(id);
  else if (request.method !== "GET") objects.set(id, body);
  response.writeHead(request.method === "GET" && !objects.has(id) ? 404 : 200).end(objects.get(id) ?? "{}");
});
const writes = () => requests.splice(0).filter((line) => !line.startsWith("GET"));

const program = `
const provider = new restapi.Provider("restapi", { uri: given.uri, headers: { Authorization: pulumi.secret(given.token) } });
const data = JSON.stringify({ id: "a", size: given.size });
new restapi.Object("a", { path: "/things", data: given.hidden ? pulumi.secret(data) : data }, { provider, ignoreChanges: given.ignore });
const clock = new time.Provider("time");
if (given.adopt) new time.Static("moment", { rfc3339: "2020-02-12T06:36:13Z", triggers: {} }, { provider: clock, import: "2020-02-12T06:36:13Z" });
`;

let p;
let given;
const give = (more) => p.give(Object.assign(given, more));
beforeAll(async () => {
  await once(server.listen(0, "127.0.0.1"), "listening");
  p = await project(["restapi", "time"], program);
  given = { uri: `http://127.0.0.1:${server.address().port}`, token: "first-token", size: 1 };
  give({});
});
afterAll(async () => {
  await p?.stop();
  server.close();
});

it("stores nothing for a create that the API refuses", async () => {
  refused = "POST";
  await expect(p.up()).rejects.toThrow(/no room/);
  refused = undefined;
  expect(await p.entry("a")).toBeUndefined();
  writes();
});

it("creates", async () => {
  await p.up();
  expect(writes()).toEqual(["POST a first-token"]);
  expect((await p.entry("a")).id).toBe("a");
});

it("replaces nothing when credentials rotate, and uses the new ones", async () => {
  give({ token: "second-token", size: 2 });
  expect((await p.preview()).changes).toEqual({ restapi: ["update"], a: ["update"] });
  await p.up();
  expect(writes()).toEqual(["PUT a second-token"]);
});

it("finds drift, and leaves it where changes are ignored", async () => {
  objects.set("a", '{"id":"a","size":9}');
  expect((await p.preview(true)).changes.a).toContain("update");
  give({ ignore: ["*"], size: 3 });
  await p.up("--refresh");
  expect(writes()).toEqual([]);
  give({ ignore: [] });
  await p.up();
  expect(objects.get("a")).toBe('{"id":"a","size":3}');
});

it("encrypts a value that becomes secret, and its copies, with no call to the API", async () => {
  writes();
  give({ hidden: true });
  await p.up();
  await p.run("refresh", "--yes");
  expect(writes()).toEqual([]);
  expect(await p.run("stack", "export")).not.toContain('\\"size\\":3');
});

it("imports by the option, and by the command", async () => {
  give({ adopt: true });
  await p.up();
  expect((await p.entry("moment")).outputs).toMatchObject({ year: 2020, unix: 1581489373 });

  const flags = ["--yes", "--skip-preview", "--generate-code=false", `--provider=time=${(await p.entry("time")).urn}`];
  await p.run("import", "time:index/static:Static", "other", "2021-01-01T00:00:00Z", ...flags);
  expect(await p.entry("other")).toMatchObject({
    inputs: { rfc3339: "2021-01-01T00:00:00Z" },
    outputs: { year: 2021 },
  });
});
