import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { onTestFinished } from "vitest";

/** A REST API that never returns what it was sent. A hook for `slow.test` waits until a session is renewed, and one for `never.test` for ever. */
export async function startApi() {
  const [hooks, writes, received] = [new Map(), [], []];
  let serial = 0;
  const stored = (id, { url, region, events, note, retry, filter, header }) => ({
    ...{ id, url: new URL(url).href, region: region ?? "eu", events: events.toSorted(), header: header.toReversed() },
    ...(note && { note }),
    retry: { times: retry.times, waitSeconds: retry.waitSeconds ?? 30 },
    filter: filter.map(({ pattern, filterId }) => ({ pattern, filterId: filterId ?? `${pattern}-${++serial}` })),
  });
  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    const [, kind, id = `${kind}-${++serial}`] = url.split("/");
    const body = JSON.parse((await text(request)) || "null");
    if (method !== "GET") writes.push(`${method} ${kind}`);
    received.push({ headers, body });
    if (kind === "sessions") return response.end(JSON.stringify({ id, token: `token-of-${id}` }));
    if (body?.url.includes("never.test")) return;
    while (body?.url.includes("slow.test") && !writes.includes("PUT sessions")) await setTimeout(50);
    if (body) hooks.set(id, stored(id, body));
    if (method === "DELETE") hooks.delete(id);
    response.writeHead(hooks.has(id) ? 200 : 404).end(JSON.stringify(hooks.get(id)));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, only: () => [...hooks.values()][0], writes, received };
}
