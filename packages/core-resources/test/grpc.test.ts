import { once } from "node:events";
import { connect } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { grpcClient, GrpcError, grpcServer, STATUS } from "../src/grpc/index.ts";

async function connected() {
  const sockets = [];
  const methods = new Map([
    ["/echo", async (request) => request],
    ["/fail", () => Promise.reject(new GrpcError(3, "naïve: 100%\nnext"))],
    ["/drop", () => new Promise(() => sockets[0].destroy())],
  ]);
  const server = grpcServer(methods).on("connection", (socket) => sockets.push(socket));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const client = grpcClient(connect(server.address().port, "127.0.0.1"));
  onTestFinished(() => void (client.close(), server.close()));
  return client;
}

test("many calls at once, empty and large, each get their own answer", async () => {
  const client = await connected();
  const requests = [...Array(500).keys(), 40e6].map((size) => Buffer.alloc(size, size % 251));
  const answers = await Promise.all(requests.map((request) => client.call("/echo", request)));
  expect(answers.filter((answer, i) => !answer.equals(requests[i]))).toEqual([]);
});

test("an error keeps its status and text, and a lost connection fails every call", async () => {
  const client = await connected();
  const failure = (path) => client.call(path, Buffer.alloc(0)).catch((error) => error);
  expect(await failure("/fail")).toMatchObject({ status: 3, message: "naïve: 100%\nnext" });
  expect(await failure("/absent")).toMatchObject({ status: STATUS.unimplemented });
  for (const path of ["/drop", "/echo"]) expect(await failure(path)).toMatchObject({ status: STATUS.unavailable });
});
