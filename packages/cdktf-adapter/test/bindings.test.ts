import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { typeErrors } from "@iac-interop/testbed";
import { ComplexList, ComplexObject, Fn, TerraformResource, TerraformStack, Token } from "cdktf";
import { expect, test } from "vitest";
import { asNumber, asString, ref } from "../src/index.ts";
import { libraries, newApp } from "./libraries.ts";

// These classes have the form of generated bindings.
class Ingress extends ComplexObject {
  get ip() {
    return this.getStringAttribute("ip");
  }
  get nodePort() {
    return this.getNumberAttribute("node_port");
  }
}
const listOf = <T>(Member: new (...args: ConstructorParameters<typeof ComplexObject>) => T) =>
  class extends ComplexList {
    get(index: number) {
      return new Member(this.terraformResource, this.terraformAttribute, this.wrapsSet, index);
    }
  };
const IngressList = listOf(Ingress);
class LoadBalancer extends ComplexObject {
  get ingress() {
    return new IngressList(this, "ingress", false);
  }
}
class Status extends ComplexObject {
  get loadBalancer() {
    return new (listOf(LoadBalancer))(this, "load_balancer", false);
  }
}
class Service extends TerraformResource {
  constructor(stack: TerraformStack) {
    super(stack, "web", { terraformResourceType: "service" });
  }
  get status() {
    return new (listOf(Status))(this, "status", false);
  }
  get rules() {
    return new IngressList(this, "rules", true);
  }
  get primary() {
    return new Ingress(this, "primary", false, 0);
  }
  get timeouts() {
    return new Ingress(this, "timeouts", false);
  }
  get zones() {
    return Token.asList(Fn.tolist(this.getListAttribute("zones")));
  }
  get tags() {
    return this.getStringMapAttribute("tags");
  }
  get tagsInput(): Record<string, string> | undefined {
    return undefined;
  }
}

const stack = newApp(libraries[0]!).stack();
const service = ref(new Service(stack));

test.each(
  [
    [service.status[0]!.load_balancer[0]!.ingress[0]!.ip, "service.web.status[0].load_balancer[0].ingress[0].ip"],
    [service.rules[1]!.node_port, "tolist(service.web.rules)[1].node_port"],
    [service.primary.ip, "service.web.primary[0].ip"],
    [service.primary[0].ip, "service.web.primary[0].ip"],
    [service.timeouts.ip, "service.web.timeouts.ip"],
    [service.zones[0], "tolist(service.web.zones)[0]"],
    [service.tags["kubernetes.io/role"], 'service.web.tags["kubernetes.io/role"]'],
  ].map(([path, written]) => ({ path: asString(path as string), written })),
)("a path follows the bindings to $written", ({ path, written }) => {
  stack.addOverride("locals.path", path);
  expect(stack.toTerraform().locals.path).toBe(`\${${written}}`);
});

/** Never called: the compiler is what is tested. */
export function mistakes() {
  const balancers = service.status[0]!.load_balancer;
  asNumber(balancers[0]!.ingress[0]!.node_port);
  // @ts-expect-error a list level is missing
  asString(balancers.ingress[0].ip);
  // @ts-expect-error the name is misspelt
  asString(service.statsu);
  // @ts-expect-error what was written for an attribute is not an attribute
  asString(service.tags_input);
  // @ts-expect-error a number is not a string
  asString(balancers[0]!.ingress[0]!.node_port);
  // @ts-expect-error a declared shape is held to as well
  asString(ref<{ names: string[] }>(service).names);
}

const node = (...args: string[]) =>
  execFileSync(process.execPath, args, { cwd: fileURLToPath(new URL("..", import.meta.url)), encoding: "utf8" });

test("the compiler rejects each marked mistake in these tests, and nothing else", () => {
  const files = ["bindings", "constructs", "constructs.engine"].map((name) => `${import.meta.dirname}/${name}.test.ts`);
  expect(typeErrors(files, { noUncheckedIndexedAccess: true, noImplicitOverride: true, allowJs: true })).toEqual([]);
});

test.each(["cdktf", "cdktn"])("CommonJS can require the adapter for %s, which loads no other library", (name) => {
  const script = `
    const { expr } = require("@iac-interop/cdktf-adapter${name === "cdktn" ? "/cdktn" : ""}");
    const { TerraformLocal, TerraformStack, Testing } = require("${name}");
    const stack = new TerraformStack(Testing.app(), "main");
    new TerraformLocal(stack, "sum", expr\`\${1} + 2\`);
    const loaded = ["cdktf", "cdktn"].filter((one) => require.resolve(one) in require.cache);
    console.log(stack.toTerraform().locals.sum, loaded.join());`;
  expect(node("--input-type=commonjs", "--eval", script)).toBe(`\${1 + 2} ${name}\n`);
});
