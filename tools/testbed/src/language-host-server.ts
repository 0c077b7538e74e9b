// A stand-in for `pulumi-language-nodejs`. It prints its port, and ends when its stdin does.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import * as grpc from "@grpc/grpc-js";
import engineRpc from "@pulumi/pulumi/proto/engine_grpc_pb.js";
import engine from "@pulumi/pulumi/proto/engine_pb.js";
import languageRpc from "@pulumi/pulumi/proto/language_grpc_pb.js";
import language from "@pulumi/pulumi/proto/language_pb.js";
import plugin from "@pulumi/pulumi/proto/plugin_pb.js";

/** The SDK's exit status for an error that it has already reported. */
const ALREADY_REPORTED = 32;

const programs = new Set<ChildProcess>();
/** Several engines can be attached at once. Each has a connection of its own, by whose peer its address is found. */
const engines = new Map<string, string>();

function startProgram(
  request: language.RunRequest,
  engineAddress: string,
): ChildProcess & { stdout: Readable; stderr: Readable } {
  const info = request.getInfo();
  if (!info) throw new Error("the engine sent no program");
  const options = info.getOptions()?.toJavaScript() ?? {};
  const directory = info.getProgramDirectory();
  const flags = {
    monitor: request.getMonitorAddress(),
    engine: engineAddress,
    organization: request.getOrganization(),
    project: request.getProject(),
    "root-directory": info.getRootDirectory(),
    stack: request.getStack(),
    pwd: request.getPwd(),
    parallel: String(request.getParallel()),
  };
  const args = [
    ...(typeof options.nodeargs === "string" ? options.nodeargs.split(" ").filter(Boolean) : []),
    createRequire(join(directory, "package.json")).resolve("@pulumi/pulumi/cmd/run"),
    ...Object.entries(flags).flatMap(([name, value]) => [`--${name}`, value]),
    ...(request.getDryrun() ? ["--dry-run"] : []),
    info.getEntryPoint() || ".",
  ];
  const env = {
    ...process.env,
    PULUMI_CONFIG: JSON.stringify(Object.fromEntries(request.getConfigMap().toArray())),
    PULUMI_CONFIG_SECRET_KEYS: JSON.stringify(request.getConfigsecretkeysList()),
    ...(options.typescript === false ? {} : { PULUMI_NODEJS_TYPESCRIPT: "true" }),
  };
  return spawn(process.execPath, args, { cwd: directory, env, stdio: ["ignore", "pipe", "pipe"] });
}

/** The engine reads the output of a host that it started. An attached one has to send it. */
async function forward(stream: Readable, client: engineRpc.EngineClient): Promise<void> {
  for await (const line of createInterface(stream)) {
    const message = new engine.LogRequest().setSeverity(engine.LogSeverity.INFO).setMessage(`${line}\n`);
    await new Promise((resolve) => client.log(message, resolve));
  }
}

async function run(call: grpc.ServerUnaryCall<language.RunRequest, unknown>): Promise<language.RunResponse> {
  const engineAddress = engines.get(call.getPeer())!;
  const program = startProgram(call.request, engineAddress);
  const client = new engineRpc.EngineClient(engineAddress, grpc.credentials.createInsecure(), {
    "grpc.enable_http_proxy": 0,
  });
  programs.add(program);
  call.on("cancelled", () => program.kill());
  try {
    const [[code, signal]] = await Promise.all([
      once(program, "exit"),
      forward(program.stdout, client),
      forward(program.stderr, client),
    ]);
    const response = new language.RunResponse();
    if (code === ALREADY_REPORTED) return response.setBail(true);
    return code === 0 ? response : response.setError(`Program exited with non-zero exit code: ${code ?? signal}`);
  } finally {
    programs.delete(program);
    client.close();
  }
}

const server = new grpc.Server();
server.addService(languageRpc.LanguageRuntimeService, {
  handshake(call, done) {
    engines.set(call.getPeer(), call.request.getEngineAddress());
    done(null, new language.LanguageHandshakeResponse());
  },
  getPluginInfo: (_, done) => done(null, new plugin.PluginInfo()),
  run(call, done) {
    run(call).then(
      (response) => done(null, response),
      (error: Error) => done(null, new language.RunResponse().setError(error.message)),
    );
  },
} satisfies Pick<languageRpc.ILanguageRuntimeServer, "handshake" | "getPluginInfo" | "run">);

server.bindAsync("127.0.0.1:0", grpc.ServerCredentials.createInsecure(), (error, port) => {
  if (error) throw error;
  console.log(port);
});

process.stdin.resume().on("end", () => {
  for (const program of programs) program.kill();
  process.exit();
});
