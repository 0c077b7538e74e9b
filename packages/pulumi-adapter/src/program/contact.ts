// The server on which a program answers its plugins.
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { GrpcError, grpcServer, STATUS } from "@iac-interop/core-resources/internal/grpc";
import { type Contact, PROGRAM_CALL, type ProgramCalls } from "../state/declaration.ts";
import { answers } from "./answers.ts";
import type { Run } from "./declarations.ts";

const keys = new WeakMap<Run, string>();
const runs = new Map<string, WeakRef<Run>>();
let listening: Promise<number> | undefined;

async function answer(request: Buffer): Promise<Uint8Array> {
  const { key, method, args } = JSON.parse(request.toString()) as { key: string; method: string; args: unknown[] };
  const run = runs.get(key)?.deref();
  if (!run) throw new GrpcError(STATUS.unavailable, "the program has ended");
  try {
    const call = answers(run)[method as keyof ProgramCalls] as (...args: unknown[]) => Promise<unknown>;
    return Buffer.from(JSON.stringify({ result: await call(...args) }));
  } catch (error) {
    throw new GrpcError(STATUS.unknown, error instanceof Error ? error.message : String(error));
  }
}

/** The server does not keep the program running. A plugin asks only while a registration does that. */
async function listen(): Promise<number> {
  const server = grpcServer(new Map([[PROGRAM_CALL, answer]]));
  server.on("connection", (socket) => socket.unref());
  await once(server.listen(0, "127.0.0.1"), "listening");
  return (server.unref().address() as AddressInfo).port;
}

export async function contactOf(run: Run): Promise<Contact> {
  if (!keys.has(run)) {
    keys.set(run, randomBytes(16).toString("hex"));
    runs.set(keys.get(run)!, new WeakRef(run));
  }
  return { port: await (listening ??= listen()), key: keys.get(run)! };
}
