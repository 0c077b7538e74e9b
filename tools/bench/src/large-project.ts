// A deployed project of any size. Its state is written directly: an apply of thousands of resources takes many minutes.
import { createHash } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** A service is a module call of 10 resources, 30 resources in 12 blocks of the root module, and 10 of the fleet. */
const PER_SERVICE = 50;
const [WORKERS, SHARDS, RECORDS, FLEET] = [4, 10, 10, 5];

const workerModule = `variable "name" { type = string }
resource "random_id" "worker" {
  count       = ${WORKERS}
  byte_length = 8
  keepers     = { name = var.name }
}
resource "random_password" "worker" {
  count  = ${WORKERS}
  length = 24
}
resource "null_resource" "pool" { triggers = { first = random_id.worker[0].hex } }
resource "null_resource" "login" { triggers = { password = random_password.worker[0].result } }
output "pool" { value = null_resource.pool.id }
`;

const service = (n: number): string => `module "workers_${n}" {
  source = "./workers"
  name   = "service-${n}"
}
resource "random_id" "shard_${n}" {
  count       = ${SHARDS}
  byte_length = 8
  keepers     = { name = "service-${n}" }
}
resource "null_resource" "route_${n}" {
  count    = ${SHARDS}
  triggers = { shard = random_id.shard_${n}[count.index].hex, pool = module.workers_${n}.pool }
}
${Array.from(
  { length: RECORDS },
  (_, i) => `resource "terraform_data" "record_${n}_${i}" { input = "\${random_id.shard_${n}[${i}].hex}.example.com" }`,
).join("\n")}
`;

/** Two blocks that grow with the project, one of which needs the other. */
const fleet = (size: number): string => `resource "random_id" "node" {
  count       = ${size}
  byte_length = 8
  keepers     = { name = "fleet" }
}
resource "null_resource" "agent" {
  count    = ${size}
  triggers = { node = random_id.node[count.index].hex }
}
`;

const bytesOf = (seed: string): Buffer => createHash("sha256").update(seed).digest();
const hexOf = (seed: string): string => bytesOf(seed).toString("hex", 0, 8);
const passwordOf = (seed: string): string => bytesOf(seed).toString("base64url", 0, 18);
const pathTo = (name: string): object[] => [{ type: "get_attr", value: name }];

function randomId(seed: string, name: string): object {
  const bytes = bytesOf(seed).subarray(0, 8);
  const id = bytes.toString("base64url");
  const forms = { b64_std: bytes.toString("base64"), b64_url: id, dec: `${bytes.readBigUInt64BE()}`, hex: hexOf(seed) };
  return { attributes: { ...forms, id, byte_length: 8, keepers: { name }, prefix: null } };
}

function password(seed: string): object {
  const kinds = { lower: true, number: true, numeric: true, special: true, upper: true };
  const least = { min_lower: 0, min_numeric: 0, min_special: 0, min_upper: 0 };
  const secrets = { result: passwordOf(seed), bcrypt_hash: `$2a$10$${bytesOf(`hash ${seed}`).toString("base64url")}` };
  return {
    schema_version: 3,
    attributes: { ...kinds, ...least, ...secrets, id: "none", keepers: null, length: 24, override_special: null },
    sensitive_attributes: [pathTo("bcrypt_hash"), pathTo("result")],
  };
}

function stateOf(services: number): object[] {
  const resources: object[] = [];
  function add(address: string, count: number | undefined, instance: (seed: string, i: number) => object): void {
    const [name, type, ...module] = address.split(".").reverse() as [string, string, ...string[]];
    const provider = type.split("_")[0];
    resources.push({
      module: module.reverse().join(".") || undefined,
      mode: "managed",
      type,
      name,
      provider: `provider["${provider === "terraform" ? "terraform.io/builtin" : "registry.opentofu.org/hashicorp"}/${provider}"]`,
      instances: Array.from({ length: count ?? 1 }, (_, i) => ({
        index_key: count && i,
        schema_version: 0,
        ...instance(`${address}[${i}]`, i),
      })),
    });
  }
  const trigger = (seed: string, triggers: object, ...dependencies: string[]): object => ({
    attributes: { id: hexOf(seed), triggers },
    dependencies,
  });

  for (let n = 0; n < services; n++) {
    const [module, shard] = [`module.workers_${n}`, `random_id.shard_${n}`];
    const [worker, key] = [`${module}.random_id.worker`, `${module}.random_password.worker`];
    const pool = `${module}.null_resource.pool`;
    add(worker, WORKERS, (seed) => randomId(seed, `service-${n}`));
    add(key, WORKERS, password);
    add(pool, undefined, (seed) => trigger(seed, { first: hexOf(`${worker}[0]`) }, worker));
    add(`${module}.null_resource.login`, undefined, (seed) => ({
      ...trigger(seed, { password: passwordOf(`${key}[0]`) }, key),
      sensitive_attributes: [[...pathTo("triggers"), { type: "index", value: { value: "password", type: "string" } }]],
    }));
    add(shard, SHARDS, (seed) => randomId(seed, `service-${n}`));
    add(`null_resource.route_${n}`, SHARDS, (seed, i) =>
      trigger(seed, { pool: hexOf(`${pool}[0]`), shard: hexOf(`${shard}[${i}]`) }, pool, worker, shard),
    );
    for (let i = 0; i < RECORDS; i++) {
      const host = { value: `${hexOf(`${shard}[${i}]`)}.example.com`, type: "string" };
      add(`terraform_data.record_${n}_${i}`, undefined, (seed) => ({
        attributes: { id: hexOf(seed), input: host, output: host, triggers_replace: null },
        dependencies: [shard],
      }));
    }
  }
  add("random_id.node", services * FLEET, (seed) => randomId(seed, "fleet"));
  add("null_resource.agent", services * FLEET, (seed, i) =>
    trigger(seed, { node: hexOf(`random_id.node[${i}]`) }, "random_id.node"),
  );
  return resources;
}

/** Writes the configuration and the state of `size` resources, a multiple of 50. It still needs `init`. */
export function writeLargeProject(dir: string, size: number): void {
  const services = size / PER_SERVICE;
  mkdirSync(join(dir, "workers"), { recursive: true });
  writeFileSync(join(dir, "workers", "main.tf"), workerModule);
  writeFileSync(join(dir, "fleet.tf"), fleet(services * FLEET));
  writeFileSync(join(dir, "main.tf"), Array.from({ length: services }, (_, n) => service(n)).join("\n"));
  const head = { version: 4, terraform_version: "1.11.5", serial: 1, lineage: "bench", outputs: {} };
  writeFileSync(join(dir, "terraform.tfstate"), JSON.stringify({ ...head, resources: stateOf(services) }));
}
