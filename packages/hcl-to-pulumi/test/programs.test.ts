import { functionSignatures } from "@iac-interop/hcl";
import { join } from "node:path";
import { stringType } from "@iac-interop/core-values/internal";
import { typeErrors } from "@iac-interop/testbed";
import { afterAll, expect, test } from "vitest";
import { tf } from "../../pulumi-tf-host/src/tf/index.ts";
import { compileText, writeProject } from "./compile-text.ts";
import { recordedProviders } from "./recorded-schemas.ts";

const providers = await recordedProviders();
const programs = [];

// One run of the type checker serves every program that the tests compiled.
afterAll(() => expect(typeErrors(programs)).toEqual([]));

async function compiled(files, options) {
  const program = await compileText(typeof files === "string" ? { "main.tf": files } : files, {
    providers,
    ...options,
  });
  programs.push(join(writeProject(program.files), "index.ts"));
  const code = [...program.files].filter(([path]) => !path.startsWith("sdks/"));
  return { ...program, paths: code.map(([path]) => path).sort(), code: code.map(([, text]) => text).join("\n") };
}

test("a false or a key's case is not lost on the way into a module", async () => {
  const { code } = await compiled({
    "main.tf":
      'module "this" {\nsource = "./m"\ncreate = false\n}\nresource "random_pet" "this" {}\noutput "o" { value = [module.this.tags, random_pet.this.id] }',
    "m/main.tf":
      'variable "create" { default = true }\nvariable "tags" { default = {} }\noutput "tags" { value = var.create ? merge(var.tags, { Name = "x" }) : null }',
  });
  expect(code).toContain("create = true");
  expect(code).toContain('{ Name: "x" }');
  expect(code).not.toMatch(/const this\b/);
});

test("an Output never lands in a plain template", async () => {
  const { code } = await compiled('resource "random_pet" "a" {}\noutput "o" { value = "pet-${random_pet.a.id}" }');
  expect(code).toContain("tf.interpolate`pet-${aPet.id}`");
});

test("a chain of operators over one Output needs one apply", async () => {
  const { code } = await compiled(
    'resource "random_pet" "a" {}\noutput "o" { value = random_pet.a.id != "" && random_pet.a.id != "x" ? "yes" : "no" }',
  );
  expect(code).toContain('aPet.id.apply((id) => (id !== "" && id !== "x" ? "yes" : "no"))');
});

test("secrets of the source go to config, and not into code or comments", async () => {
  const { code, config } = await compiled(
    `provider "aws" { secret_key = "written-credential" }
    variable "pin" {
      sensitive = true
      default   = "default-secret"
    }
    # The key was known-secret.
    locals { url = "https://user:known-secret@example.test" }
    resource "aws_ssm_parameter" "p" {
      name  = "p"
      type  = "SecureString"
      value = "schema-secret"
    }
    output "o" { value = sensitive("marked-secret") }`,
    { secrets: ["known-secret"] },
  );
  expect(code).not.toMatch(/-secret|-credential/);
  expect(config.every(({ secret }) => secret)).toBe(true);
  expect(config.map(({ key }) => key).sort()).toEqual(["aws_secret_key", "o", "p_value", "pin", "url"]);
});

test("users' text stays text", async () => {
  const { code } = await compiled(
    '# @ts-nocheck\nvariable "v" {\ndescription = "ends */ early"\ndefault = <<EOT\nconst v = `$${x}`\nEOT\n}\noutput "default" { value = var.v }',
  );
  expect(code).toContain("ends *\\/ early");
  expect(code).not.toContain("// @ts-nocheck");
  expect(code).toContain("export default {");
});

test("comments carry over, those on meta-arguments too", async () => {
  const { code } = await compiled(`# Above.
  resource "random_pet" "p" {
    # One is enough.
    count  = 1
    length = 3 # Beside.
    lifecycle {
      ignore_changes = [prefix] # Edited by hand.
    }
  }`);
  expect(code).toContain("// Above.\n// On count: One is enough.\n// On ignore_changes: Edited by hand.\n");
  expect(code).toContain("length: 3, // Beside.");
});

test("files keep their names, and only what closes a cycle between them moves", async () => {
  const { paths, files } = await compiled({
    "variables.tf": 'variable "n" { default = 1 }',
    "a.tf": 'resource "random_pet" "one" { length = var.n }\nresource "random_pet" "three" { prefix = local.two }',
    "b.tf": "locals { two = random_pet.one.id }",
    "outputs.tf": 'output "o" { value = random_pet.three.id }',
  });
  expect(paths).toEqual(["a.ts", "b.ts", "index.ts", "providers.ts", "variables.ts"]);
  expect(files.get("b.ts")).toMatch(/const two = onePet.id;[^]*"three"/);
});

test("what is untyped in the source can be gone through, at any depth", async () => {
  const { code } = await compiled(`variable "rules" {
    type    = any
    default = {}
  }
  resource "aws_security_group" "g" {
    for_each = var.rules
    name     = try(each.value.name, null)
    dynamic "ingress" {
      for_each = try(flatten([each.value.ingress]), [])
      content {
        from_port = lookup(ingress.value, "port", null)
        self      = try(ingress.value.deep.self, false)
      }
    }
  }
  output "o" { value = [for k, v in var.rules : try(v.a.b, null)] }`);
  expect(code).toContain("rule?.name ?? null");
  expect(code).not.toMatch(/\bany\b(?!\()/);
});

test("nested blocks are read under Pulumi's names, and a read-only attribute may be given null", async () => {
  const { code } = await compiled(`resource "aws_eks_cluster" "c" {
    name     = "c"
    role_arn = "r"
    vpc_config { subnet_ids = [] }
    kubernetes_network_config { service_ipv6_cidr = null }
  }
  output "issuer" { value = aws_eks_cluster.c.identity[0].oidc[0].issuer }
  output "vpc" { value = aws_eks_cluster.c.vpc_config[0].vpc_id }
  output "whole" { value = aws_eks_cluster.c.vpc_config }`);
  expect(code).toContain("identities[0].oidcs[0].issuer");
  expect(code).toContain("vpcConfig.vpcId");
  expect(code).toContain("tf.attributes(cCluster).vpc_config");
});

test("a resource that only decides the instances is still waited for", async () => {
  const { code, firmEdges } = await compiled(`resource "random_pet" "a" { for_each = toset(["x"]) }
  resource "random_pet" "keys_only" {
    for_each = random_pet.a
    prefix   = each.key
  }
  resource "random_pet" "by_value" {
    for_each = random_pet.a
    prefix   = each.value.id
  }`);
  expect(code.match(/dependsOn: .*/g)).toEqual(["dependsOn: Object.values(aPets) }),"]);
  expect([...firmEdges.get("random_pet.by_value")]).toEqual(["random_pet.a"]);
});

test("a cycle that decides instances is refused with its place", async () => {
  const files = {
    "main.tf": 'module "a" {\nsource = "./m"\nn = module.b.n\n}\nmodule "b" {\nsource = "./m"\nn = module.a.n\n}',
    "m/main.tf": 'variable "n" {}\nresource "random_pet" "p" { count = var.n }\noutput "n" { value = 1 }',
  };
  await expect(compiled(files)).rejects.toThrow(/^main\.tf:1: These need each other .*module\.a, module\.b/);
});

test("the program is the same for any values, and config says the rest", async () => {
  const text = `variable "prefix" { type = string }
  variable "free" { default = "x" }
  variable "key" { default = "" }
  variable "sites" {
    type    = map(object({ port = number, path = string }))
    default = {}
  }
  provider "aws" { secret_key = var.key }
  resource "random_pet" "p" { prefix = var.prefix }
  output "o" { value = [var.free, var.sites] }`;
  const programs = [];
  for (const values of [
    'prefix = "a"\nsites = { web = { port = 1, path = "/" } }',
    'prefix = null\nfree = ["y"]\nkey = "a-credential"\nsites = { web = { port = 1, path = null } }',
  ])
    programs.push(await compiled({ "main.tf": text, "terraform.tfvars": values }, { secrets: ["a-credential"] }));
  expect(programs[1].files).toEqual(programs[0].files);
  expect(programs.map(({ config }) => config.map((each) => Object.values(each).join(" ")))).toEqual([
    ["prefix a false", 'sites {"web":{"path":"/","port":1}} false true'],
    [
      'free ["y"] false true',
      "key a-credential true",
      'sites {"web":{"path":null,"port":1}} false false',
      'iac-interop:null ["prefix"] false true',
    ],
  ]);
});

test("a string that looks like code imports nothing, and stays as it is", async () => {
  const { code, paths } = await compiled(
    'output "o" {\nvalue = <<EOT\nconst a = terraformWorkspace + tf.b(pulumi.c);\nEOT\n}',
  );
  expect([paths, code]).toEqual([
    ["index.ts"],
    "export const o = `const a = terraformWorkspace + tf.b(pulumi.c);\n`;\n",
  ]);
});

test("a chain of 2,000 locals compiles", async () => {
  const locals = Array.from({ length: 2000 }, (_, i) => `l${i} = local.l${i + 1}`).join("\n");
  const { firmEdges } = await compileText(
    {
      "main.tf": `locals {\n${locals}\nl2000 = [random_pet.a.id]\n}
      resource "random_pet" "a" {}
      resource "terraform_data" "b" { input = local.l0 }`,
    },
    { providers },
  );
  expect([...firmEdges.get("terraform_data.b")]).toEqual(["random_pet.a"]);
});

test("a block with one instance or none is one constant, unless a use must fail without it", async () => {
  const { code } = await compiled(`variable "on" {
    type    = bool
    default = true
  }
  variable "rules" {
    type    = list(map(string))
    default = []
  }
  resource "random_pet" "role" { count = var.on ? 1 : 0 }
  resource "random_pet" "key" { count = var.on ? 1 : 0 }
  resource "random_pet" "guarded" {
    count  = var.on ? 1 : 0
    prefix = random_pet.role[0].id
  }
  resource "random_pet" "unguarded" { prefix = random_pet.key[0].id }
  resource "random_pet" "rule" {
    count  = var.on ? length(var.rules) : 0
    prefix = lookup(var.rules[count.index], "name", null)
  }
  output "role" { value = one(random_pet.role[*].id) }
  output "names" { value = { for k, v in var.rules[0] : k => upper(v) } }`);
  for (const text of [
    /const rolePet = vars.on \? new random.Pet\(.*\) : undefined;/,
    /if \(vars.on\) \{\s+new random.Pet\("guarded\[0\]", \{\s+prefix: rolePet\?.id,/,
    /prefix: keyPets\[0\].id/,
    /\(vars.on \? vars.rules : \[\]\).forEach\(\(rule, index\) =>[^]*prefix: rule.name \?\? null/,
    /role = rolePet\?.id \?\? null/,
    /tf.mapValues\(/,
  ])
    expect(code).toMatch(text);
});

test("OpenTofu 1.12's lifecycle settings become options, and an action is refused with a way round", async () => {
  const { code } = await compiled(`variable "keep" {
    type    = bool
    default = true
  }
  resource "terraform_data" "a" {
    lifecycle {
      prevent_destroy = var.keep
      destroy         = false
    }
  }`);
  expect(code).toMatch(/protect: keep, retainOnDelete: true/);
  await expect(compiled('action "local_command" "notify" {}')).rejects.toThrow(
    /main.tf:1.*actions cannot be migrated; remove/,
  );
});

test("whole resources and nested blocks leave a module with real types", async () => {
  const { code } = await compiled({
    "main.tf": `module "m" { source = "./m" }
    output "id" { value = module.m.subnets[0].id }
    output "ids" { value = [for grant in module.m.grants : grant.grant_id] }
    output "groups" { value = module.m.vpc_config[0].security_group_ids }
    output "all" { value = module.m }`,
    "m/main.tf": `variable "names" {
      type    = set(string)
      default = []
    }
    resource "aws_subnet" "s" {
      count  = 2
      vpc_id = "v"
    }
    resource "aws_kms_grant" "g" {
      for_each          = var.names
      key_id            = each.key
      grantee_principal = "p"
      operations        = []
    }
    resource "random_pet" "early" { for_each = var.names }
    resource "random_pet" "late" { for_each = var.names }
    resource "aws_eks_cluster" "c" {
      name     = "c"
      role_arn = "r"
      vpc_config { subnet_ids = [] }
    }
    data "aws_region" "here" {}
    output "subnets" { value = aws_subnet.s }
    output "grants" {
      value     = aws_kms_grant.g
      sensitive = true
    }
    output "pets" { value = merge(random_pet.early, random_pet.late) }
    output "region" { value = data.aws_region.here }
    output "vpc_config" { value = aws_eks_cluster.c.vpc_config }
    output "issuers" { value = [for each in aws_eks_cluster.c.identity[0].oidc : each.issuer] }`,
  });
  expect(code).toContain("subnets: aws.Subnet[];");
  expect(code).toContain("grants: pulumi.Output<Record<string, aws.KmsGrant>>;");
  expect(code).toContain("pets: Record<string, random.Pet>;");
  expect(code).toContain("endpoint_private_access: pulumi.Input<boolean | null>;");
  expect(code).not.toMatch(/tf\.Dynamic|\bany\b/);
});

test("a value of no one type that the source did not declare is unknown, and fits wherever it is used", async () => {
  const calls = Array.from(functionSignatures(), ([name, { parameters, variadic }]) => {
    const count = parameters.length + (variadic ? 1 : 0);
    return (u) => `${name}(${Array(count).fill(u).join(", ")})`;
  });
  const forms = [
    ...calls,
    ...[
      "U.a.b[0]",
      "U[U]",
      "U[*].a",
      "-U + U",
      "!U || U",
      "U < U",
      "U == U",
      "U ? U : 1",
      '"a${U}"',
      "{ (U) = U }",
    ].map((text) => (u) => text.replaceAll("U", u)),
    (u) => `[for k, v in ${u} : "\${k}\${v.a}" if v != null]`,
    (u) => `{ for v in ${u} : v => [for k, w in v : w.a if w != null]... }`,
    (u) => `try(${u}.a, lookup(${u}, "b", null), max(${u}...))`,
    (u) => `merge(${u}, { a = 1 }).a`,
  ];
  const values = ["local.now", "local.late", "local.mixed[var.text]", "[local.now]", "{ a = local.now }"];
  const uses = values.flatMap((u, i) =>
    // Past the first three, most calls are wrong, and only those that take anything are tried.
    (i < 3 ? forms : ["jsonencode", "length", "yamlencode", "sensitive"].map((name) => (x) => `${name}(${x})`)).map(
      (form, j) => `resource "random_pet" "p${i}_${j}" { prefix = tostring(length(jsonencode(${form(u)}))) }`,
    ),
  );
  const { code } = await compiled({
    "main.tf": `variable "text" {
      type    = string
      default = "{}"
    }
    resource "random_pet" "seed" {}
    locals {
      now   = jsondecode(var.text)
      late  = jsondecode(random_pet.seed.id)
      mixed = { a = 1, b = "x", c = [true] }
    }
    ${uses.join("\n")}
    resource "random_pet" "counted" {
      count   = local.now.n
      length  = local.late.n
      keepers = local.now
      prefix  = upper(local.now.p)
      lifecycle {
        precondition {
          condition     = local.now.ok
          error_message = local.late.why
        }
      }
    }
    resource "aws_security_group" "keyed" {
      for_each = local.late
      name     = each.value.name
      dynamic "ingress" {
        for_each = each.value.rules
        content {
          from_port   = ingress.value.port
          cidr_blocks = [ingress.key, ingress.value]
        }
      }
    }
    module "m" {
      source = "./m"
      ports  = local.now.ports
      name   = local.mixed[var.text]
    }
    output "all" { value = [local.now, local.late, module.m.first] }`,
    "m/main.tf": `variable "ports" { type = list(object({ n = number })) }
    variable "name" { type = string }
    output "first" { value = try(var.ports[0].n, var.name) }`,
  });
  expect(code).toContain("const now: unknown = tf.jsondecode(text);");
  expect(code.match(/.*tf\.Dynamic.*/g)).toBeNull();
});

test("the usual idioms need no helper and no cast", async () => {
  const { code } = await compiled({
    "main.tf": 'module "m" { source = "./m" }',
    "m/main.tf": `variable "rule" { default = {} }
    variable "on" { default = true }
    variable "rules" {
      type    = list(map(string))
      default = []
      validation {
        condition     = length(var.rules) < 9 && alltrue([for rule in var.rules : length(keys(rule)) > 0])
        error_message = "Too many, or empty."
      }
    }
    variable "tags" {
      type    = map(string)
      default = {}
    }
    resource "aws_security_group" "g" {
      count = max(length(var.rules), 1)
      name  = try(var.rule.name, "default")
      tags  = { for k, v in var.tags : k => v if k != "Name" }
      dynamic "timeouts" {
        for_each = try([var.rule.timeouts], [])
        content { create = try(timeouts.value.create, null) }
      }
    }
    resource "aws_kms_grant" "r" {
      count              = length(var.rules)
      key_id             = concat(aws_security_group.g[*].id, [""])[0]
      grantee_principal  = var.rules[count.index].principal
      operations         = split(",", lookup(var.rules[count.index], "operations", ""))
      name               = var.rules[count.index].note
    }
    resource "random_pet" "r" {
      count  = length(var.rules)
      length = lookup(var.rules[count.index], "words", 2)
    }
    resource "random_pet" "p" { for_each = { for k, v in var.tags : k => v if var.on } }`,
  });
  for (const text of [
    "if (rules.length >= 9 || !rules.every((ruleItem) => Object.keys(ruleItem).length > 0)) {",
    'throw new pulumi.RunError("Too many, or empty.");',
    "Math.max(rules.length, 1)",
    'name: rule?.name !== undefined ? rule.name : "default"',
    'Object.fromEntries(Object.entries(tags).filter(([k]) => k !== "Name"))',
    '[0]?.id ?? ""',
    'length: ruleItem.words ?? "2"',
    'operations: (ruleItem.operations ?? "").split(",")',
    "tf.forEach(on ? tags : {},",
    // A missing value must fail. The host sees to that for a required argument, and for no other.
    "granteePrincipal: ruleItem.principal,",
    'name: tf.get(ruleItem, "note")',
  ])
    expect(code).toContain(text);
  expect(code.match(/tf\.\w+\(| as (?!pulumi|aws|random)\w+/g)).toEqual([
    "tf.Module(",
    "tf.count(",
    "tf.get(",
    "tf.forEach(",
    "tf.key(",
  ]);
});

test("a skipped branch is looked at only if a caller may pass a secret into it", async () => {
  const { code } = await compiled({
    "main.tf": `resource "random_password" "p" { length = 9 }
    resource "random_pet" "p" {}
    module "m" {
      source = "./m"
      login  = { password = random_password.p.result }
      name   = random_pet.p.id
    }`,
    "m/main.tf": `variable "login" { type = object({ password = string }) }
    variable "name" { type = string }
    variable "on" { default = true }
    locals { password = var.login.password }
    output "password" { value = var.on ? "none" : local.password }
    output "name" { value = var.on ? "none" : var.name }`,
  });
  expect(code).toContain('password: tf.secretWith(on ? "none" : password, password),');
  expect(code).toMatch(/name: on \? "none" : \w+,/);
});

test("a variable with no type has one if every use converts it to the same", async () => {
  const { code, config } = await compiled({
    "main.tf": `variable "env" {}
    variable "zones" { default = [] }
    variable "free" {}
    resource "aws_kms_grant" "g" {
      key_id            = "key-\${var.env}"
      grantee_principal = var.env
      operations        = []
      name              = var.free
    }
    resource "aws_eks_cluster" "c" {
      name     = "c"
      role_arn = "r"
      vpc_config { subnet_ids = var.zones }
    }
    output "free" { value = var.free }`,
    "terraform.tfvars": 'env = "1.50"\nfree = "1.50"\nzones = [1]',
  });
  expect(code).toMatch(/env: t.string\(\),\s+zones: t.set\(t.string\(\)\).default\(\[\]\),\s+free: t.any\(\),/);
  expect(config.map(({ value }) => value)).toEqual(["1.50", '["1"]', '"1.50"']);
});

test("dynamic blocks take their labels, beside written ones", async () => {
  const route = { attributes: new Map([["to", { type: stringType, required: true }]]), blocks: new Map() };
  const block = { attributes: new Map(), blocks: new Map([["route", { nesting: "map", block: route }]]) };
  const { schemas, ...random } = providers.get("random");
  const router = { ...random, schemas: { ...schemas, resources: new Map([["random_router", { version: 0, block }]]) } };
  const { code } = await compiled(
    `resource "random_router" "r" {
      route "home" { to = "index" }
      dynamic "route" {
        for_each = { b = "two", a = "one" }
        labels   = ["/\${route.key}"]
        content { to = route.value }
      }
    }`,
    { providers: new Map([["random", router]]) },
  );
  const [args] = /(?<="r", )\{[^]*\}(?=, \{ provider)/.exec(code);
  expect(new Function("tf", `return ${args.replace(/ as [^,)]*(, string>)?/g, "")}`)(tf)).toEqual({
    route: { home: { to: "index" }, "/a": { to: "one" }, "/b": { to: "two" } },
  });
});

test("a name that is not declared is refused, except in a dynamic block's content, where Terraform lets it be", async () => {
  const group = (rule) => `variable "rules" { default = [] }
    resource "aws_security_group" "a" {\n ${rule}\n }`;
  const content = '{\n from_port = 1\n to_port = 1\n protocol = "tcp"\n description = typo.value\n }';
  await expect(compiled(group(`ingress ${content}`))).rejects.toThrow("typo.value is not declared");
  const { code, notes } = await compiled(group(`dynamic "ingress" {\n for_each = var.rules\n content ${content}\n }`));
  expect([code, notes]).toMatchObject([expect.stringContaining("description: tf.fail("), [{ code: "undeclared" }]]);
});
