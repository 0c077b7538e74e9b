import { generateKeyPairSync, constants, publicEncrypt } from "node:crypto";
import { expect, test } from "vitest";
import { evaluate, functionSignatures, nodeFileSystem as fs, parseExpression } from "../src/index.ts";
import { typeJson } from "./answers.ts";
import { project, tofu } from "./project.ts";

const run = (text, scope?) => evaluate(parseExpression(text), scope);

test("every function of OpenTofu is here, with its parameters", () => {
  const theirs = JSON.parse(tofu(".", ["metadata", "functions", "-json"])).function_signatures;
  const names = Object.keys(theirs).filter((name) => !name.includes("::"));
  expect([...functionSignatures().keys()].filter((name) => !name.includes("::")).sort()).toEqual(names.sort());
  for (const name of names) {
    const { parameters = [], variadic_parameter: rest } = theirs[name];
    const ours = functionSignatures().get(name)!;
    expect(
      [ours.parameters.map(({ type }) => typeJson(type)), ours.variadic && typeJson(ours.variadic.type)],
      name,
    ).toEqual([parameters.map(({ type }) => type), rest?.type]);
  }
});

function inOpenSshFormat(key) {
  const field = (bytes) =>
    Buffer.concat([Buffer.from([0, 0, bytes.length >> 8, bytes.length & 255]), Buffer.from(bytes)]);
  const jwk = key.export({ format: "jwk" });
  const unsigned = (bytes) => (bytes[0] > 127 ? Buffer.concat([Buffer.alloc(1), bytes]) : bytes);
  const numbers = (...names) => names.map((name) => field(unsigned(Buffer.from(jwk[name], "base64url"))));
  const secret = Buffer.concat([
    Buffer.alloc(8),
    field("ssh-rsa"),
    ...numbers("n", "e", "d", "qi", "p", "q"),
    field(""),
  ]);
  const head = [Buffer.from("openssh-key-v1\0"), field("none"), field("none"), field(""), Buffer.from([0, 0, 0, 1])];
  const bytes = Buffer.concat([...head, field(Buffer.concat([field("ssh-rsa"), ...numbers("e", "n")])), field(secret)]);
  return ["BEGIN", "END"]
    .map((word) => `-----${word} OPENSSH PRIVATE KEY-----\n`)
    .join(`${bytes.toString("base64")}\n`);
}

test("the functions that read files, and rsadecrypt, agree with OpenTofu", () => {
  const { privateKey, publicKey } = generateKeyPairSync("rsa", { modulusLength: 1024 });
  const ciphertext = publicEncrypt({ key: publicKey, padding: constants.RSA_PKCS1_PADDING }, Buffer.from("é")).toString(
    "base64",
  );
  const patterns = [
    "*",
    "**",
    "**/*.txt",
    "sub/**",
    "*/?.txt",
    "{a,sub/{b,c}}.txt",
    "[!a]*",
    "[a-c].txt",
    "../*.tftpl",
    "a.txt",
    "s**/*",
    "**/deep/*",
    "sub",
  ];
  const value = `[
    [for pattern in ${JSON.stringify(patterns)} : fileset("d", pattern)], fileset("gone", "*"), can(fileset("d", "[")),
    file("d/a.txt"), can(file("d/bytes")), filebase64("d/bytes"), can(file("gone")), can(file("d")),
    filemd5("d/bytes"), filesha1("d/bytes"), filesha256("d/bytes"), filesha512("d/bytes"), filebase64sha256("d/bytes"), filebase64sha512("d/bytes"),
    fileexists("d/a.txt"), fileexists("gone"), can(fileexists("d")), abspath("d/../x/"), pathexpand("~/x/"),
    templatefile("list.tftpl", { items = [1, 2] }), can(templatefile("list.tftpl", {})), templatefile("down.tftpl", { n = 3 }),
    rsadecrypt("${ciphertext}", file("key.pem")), can(rsadecrypt("AAAA", file("key.pem"))),
    rsadecrypt("${ciphertext}", file("id_rsa")),
  ]`;
  const dir = project({
    "main.tf": `output "all" {\n value = ${value}\n}`,
    "key.pem": privateKey.export({ type: "pkcs1", format: "pem" }),
    id_rsa: inOpenSshFormat(privateKey),
    "list.tftpl": "\uFEFFitems:\r\n%{ for item in items ~}\r\n  - ${item} $${x} \\n\r\n%{ endfor ~}\r\n",
    "down.tftpl": '${n}%{ if n > 0 }${templatefile(n > 0 ? "down.tftpl" : "gone", { n = n - 1 })}%{ endif }',
    "d/a.txt": "\uFEFFe\u0301\r\n",
    "d/bytes": Buffer.from([0xff, 0, 1]),
    ...Object.fromEntries([".dot", "sub/b.txt", "sub/c.txt", "sub/deep/d.txt"].map((name) => [`d/${name}`, ""])),
  });
  tofu(dir, ["apply", "-auto-approve"]);
  expect(JSON.parse(JSON.stringify(run(value, { fs, dir })))).toEqual(
    JSON.parse(tofu(dir, ["output", "-json", "all"])),
  );
});

test("the functions of the built-in provider agree with OpenTofu", () => {
  const sample = String.raw`{ a = 1, long_name = "x\n\"$\u0024{y} = [\u0001", b = [{ c = null, "d e" = [] }, { f = { g = {} } }], h = [[{ i = true }], 2], é = 1.5, j = 2 }`;
  const value = `[
  provider::terraform::encode_expr(${sample}), provider::terraform::encode_tfvars(${sample}), provider::terraform::encode_expr("a"),
  provider::terraform::decode_tfvars(provider::terraform::encode_tfvars(${sample})), can(provider::terraform::decode_tfvars("a = b")),
  can(provider::terraform::encode_tfvars({ "a b" = 1 })),
]`;
  const required =
    'terraform {\n required_providers {\n terraform = { source = "terraform.io/builtin/terraform" }\n }\n}';
  const dir = project({ "main.tf": `${required}\noutput "all" {\n value = ${value}\n}` });
  tofu(dir, ["apply", "-auto-approve"]);
  expect(JSON.parse(JSON.stringify(run(value)))).toEqual(JSON.parse(tofu(dir, ["output", "-json", "all"])));
});
