import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import type { ProviderSchemas } from "@iac-interop/core-resources/internal";
import { fromJs, type Type } from "@iac-interop/core-values";
import { impliedType } from "@iac-interop/core-values/internal";
import { engineEnv, providerBinary } from "@iac-interop/testbed";
import { encodeJson, launchProvider } from "@iac-interop/tf-bridge";
import { packageHash } from "@iac-interop/tf-bridge/internal";
import { measure, medianCosts } from "./measure.ts";
import type { Row } from "./table.ts";

const SIZE = 100e6;
const TYPES = ["aws_instance", "aws_security_group", "aws_iam_role", "aws_subnet", "aws_route53_record"];
const PER_BLOCK = 10;
const ID = "000000000";

const policy = JSON.stringify({
  Version: "2012-10-17",
  Statement: ["s3:GetObject", "s3:PutObject", "sqs:SendMessage"].map((Action) => ({
    Action,
    Effect: "Allow",
    Resource: `arn:aws:s3:::bucket-${ID}/*`,
  })),
});

/** Fills a type as a cloud does: every third attribute is null, and collections are small. */
function sample(type: Type, name: string, index = 0): unknown {
  if (type.kind === "object") {
    const attributes = [...type.attributes];
    return Object.fromEntries(
      attributes.map(([key, inner], i) => [key, i % 3 === 2 ? null : sample(inner, key, index)]),
    );
  }
  if (type.kind === "map") return { Name: sample(type.element, name), Team: sample(type.element, "team") };
  if (type.kind === "list") return [sample(type.element, name)];
  if (type.kind === "set") return [0, 1].map((i) => sample(type.element, name, i));
  if (type.kind === "string") return name.endsWith("policy") ? policy : `${name}-${ID}-${index}`;
  return type.kind === "number" ? 443 + index : false;
}

/** A state as OpenTofu writes it. Each instance has strings of its own. */
function largeState(schemas: ProviderSchemas): string {
  const templates = TYPES.map((type) => {
    const { block, version } = schemas.resources.get(type)!;
    const implied = impliedType(block);
    const attributes = encodeJson(fromJs(sample(implied, type), implied), implied);
    const rest = '"sensitive_attributes":[],"private":"bnVsbA==","dependencies":["aws_vpc.main"]';
    return `"schema_version":${version},"attributes":${attributes},${rest}`;
  });
  const blocks: string[] = [];
  for (let size = 0, n = 0; size < SIZE; size += blocks.at(-1)!.length, n++) {
    const instances = Array.from({ length: PER_BLOCK }, (_, i) => {
      const id = String(n * PER_BLOCK + i).padStart(ID.length, "0");
      return `{"index_key":${i},${templates[n % TYPES.length]!.replaceAll(ID, id)}}`;
    });
    const head = `"mode":"managed","type":"${TYPES[n % TYPES.length]}","name":"r${String(n).padStart(6, "0")}"`;
    const provider = JSON.stringify('provider["registry.opentofu.org/hashicorp/aws"]');
    blocks.push(`{${head},"provider":${provider},"instances":[${instances.join()}]}`);
  }
  const head = '"version":4,"terraform_version":"1.11.5","serial":1,"lineage":"bench","outputs":{}';
  return `{${head},"resources":[${blocks.sort().join()}],"check_results":null}\n`;
}

export async function compareStates(dir: string): Promise<Row[]> {
  const place = { cwd: join(dir, "project"), env: { ...engineEnv(), IAC_INTEROP_CACHE_DIR: join(dir, "cache") } };
  const binary = providerBinary("aws");
  const hash = await packageHash(dirname(binary), place.env);
  const provider = await launchProvider(binary, { env: place.env, hash });
  const state = largeState(await provider.schemas());
  await provider.close();
  mkdirSync(place.cwd);
  writeFileSync(join(place.cwd, "terraform.tfstate"), state);

  const [copied, pulled] = [join(dir, "ours.tfstate"), join(dir, "pulled.tfstate")];
  const script = fileURLToPath(new URL("copy-state.js", import.meta.url));
  const [ours, peer] = await medianCosts(3, [
    () => measure(process.execPath, [script, "terraform.tfstate", binary, hash], { ...place, output: copied }),
    () => measure("tofu", ["state", "pull"], { ...place, output: pulled }),
  ]);
  if (readFileSync(copied, "utf8").trim() !== readFileSync(pulled, "utf8").trim())
    throw new Error("Our state differs from OpenTofu's.");
  const work = "Reading and writing a state of 100 MB";
  return [{ work, unit: "s", ours: ours!.seconds, peer: peer!.seconds, peerName: "`tofu state pull`", limit: 2 }];
}
