// Pulumi Cloud on loopback, with the endpoints that the CLI's client uses for stacks, service secrets and previews.
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";

const USER = "someone";
/** It only has to make a plaintext unreadable, and to be its own inverse. */
const scramble = (base64) => Buffer.from(Buffer.from(base64, "base64").map((byte) => byte ^ 0x5a)).toString("base64");

export async function startPulumiCloud() {
  const stacks = new Map();
  const unhandled = [];

  function inStack(method, id, rest, body) {
    const [orgName, projectName, stackName] = id.split("/");
    if (!stacks.has(id)) return 404;
    if (rest === "")
      return method === "DELETE" ? stacks.delete(id) && {} : { orgName, projectName, stackName, tags: {}, version: 1 };
    if (rest === "export") return stacks.get(id);
    if (rest === "import") return stacks.set(id, body) && { updateId: "import" };
    if (rest === "encrypt") return { ciphertext: scramble(body.plaintext) };
    if (rest === "decrypt") return { plaintext: scramble(body.ciphertext) };
    if (rest === "batch-decrypt")
      return { plaintexts: Object.fromEntries(body.ciphertexts.map((each) => [each, scramble(each)])) };
    if (rest === "preview") return { updateID: "preview" };
    if (/^(update|preview)\/\w+$/.test(rest))
      return method === "GET" ? { status: "succeeded", events: [] } : { version: 1, token: "lease" };
    if (/(events\/batch|complete|renew_lease|tags|log-(batch-)?decryption)$/.test(rest)) return { token: "lease" };
    return /^updates/.test(rest) ? 404 : undefined;
  }

  function answer(method, path, body) {
    if (path === "user") return { githubLogin: USER, name: USER, organizations: [] };
    if (path === "capabilities") return { capabilities: [] };
    if (path === "user/organizations/default") return { GitHubLogin: USER };
    const [area, owner, project, stack, ...rest] = path.split("/");
    if (area !== "stacks") return undefined;
    if (stack) return inStack(method, `${owner}/${project}/${stack}`, rest.join("/"), body);
    if (method !== "POST") return {};
    const id = `${owner}/${project}/${body.stackName}`;
    return stacks.has(id) ? 409 : stacks.set(id, body.state ?? { version: 3, deployment: { manifest: {} } }) && {};
  }

  const server = createServer(async (request, response) => {
    const bytes = await buffer(request);
    const text = String(request.headers["content-encoding"] === "gzip" ? gunzipSync(bytes) : bytes);
    const path = request.url.split("?")[0].replace("/api/", "");
    const result = answer(request.method, path, text && JSON.parse(text));
    if (result === undefined) unhandled.push(`${request.method} ${path}`);
    const status = typeof result === "object" ? 200 : (result ?? 404);
    response.writeHead(status, { "content-type": "application/json" });
    response.end(JSON.stringify(status === 200 ? result : { code: status, message: "refused" }));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  return { url: `http://127.0.0.1:${server.address().port}`, stacks, unhandled, stop: () => void server.close() };
}
