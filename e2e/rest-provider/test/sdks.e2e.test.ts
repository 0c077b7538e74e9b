// Engines: pulumi, sdk-generator, mypy
// Pulumi's own generators make SDKs from the plugin's schema, and each language's checker judges programs on them.
import { cpSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { engineFolder } from "@iac-interop/testbed";
import { execa } from "execa";
import { expect, test } from "vitest";
import { workplace } from "./tools.ts";

const PYTHON = `import pulumi
import pulumi_hooks as hooks

provider = hooks.Provider("main", endpoint="http://api.test", extra_headers={"team": "web"})
hook = hooks.Hook("main", url="http://a.test", events=["push"], region=hooks.HookRegion.EU, retry=hooks.HookRetryArgs(times=1))
times: pulumi.Output[int] = hook.retry.apply(lambda retry: retry.times)
host: str = hooks.host_of(hook_url="http://a.test").result
token: pulumi.Output[str] = hooks.get_ephemeral_session_output().apply(lambda session: session.token)
`;

const GO = `package main

import (
	hooks "bridge-build/go/hooks"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func main() {
	pulumi.Run(func(ctx *pulumi.Context) error {
		retry := hooks.HookRetryArgs{Times: pulumi.Int(1)}
		hook, err := hooks.NewHook(ctx, "main", &hooks.HookArgs{Url: pulumi.String("a"), Region: hooks.HookRegionEu, Retry: retry})
		var times pulumi.IntOutput = hook.Retry.Times()
		ctx.Export("times", times)
		return err
	})
}
`;

test("the Python and Go SDKs take a right program, and refuse a wrong type", async () => {
  const { dir, env, plugin, run, write } = await workplace();
  const schema = JSON.parse(await run("pulumi", "package", "get-schema", plugin));
  schema.language.go.importBasePath = "bridge-build/go/hooks";
  write("schema.json", JSON.stringify(schema));
  const generator = engineFolder("sdk-generator");
  await run(join(generator, "bin/sdk-generator"), "schema.json", ".");

  const mypy = (program) => {
    write("python/program.py", program);
    return execa(join(engineFolder("mypy"), "bin/mypy"), ["--follow-imports=silent", "program.py"], {
      cwd: join(dir, "python"),
    });
  };
  await mypy(PYTHON);
  await expect(mypy(PYTHON.replace("times=1", 'times="1"'))).rejects.toThrow(
    /"times" to "HookRetryArgs" has incompatible type "str"/,
  );
  expect(readFileSync(join(dir, "python/pulumi_hooks/hook.py"), "utf8")).toMatch(
    /Missing required property 'url'.*additional_secret_outputs=\["signing"\]/s,
  );

  for (const name of ["go.mod", "go.sum"]) cpSync(join(generator, name), join(dir, name));
  mkdirSync(join(dir, "program"));
  // These flags let it reuse what was compiled for the generator.
  const build = (program) => {
    write("program/main.go", program);
    const flags = ["-mod=mod", "-gcflags=all=-dwarf=false", "./program", "./go/..."];
    return execa("go", ["build", ...flags], { cwd: dir, env: { ...env, CGO_ENABLED: "0" } });
  };
  await build(GO);
  await expect(build(GO.replace("pulumi.Int(1)", 'pulumi.String("1")'))).rejects.toThrow("as pulumi.IntInput value");
});
