import { dynamicResource, resourceClass } from "@iac-interop/pulumi-adapter";
import * as pulumi from "@pulumi/pulumi";
import { existingProvider } from "./existing";
import vault from "./provider";

class Password extends resourceClass(vault, "hashedPassword") {
  readonly password!: pulumi.Output<string>;
  readonly hash!: pulumi.Output<string>;
}

class Hashed extends dynamicResource(existingProvider, { outputs: ["password", "hash"], secrets: ["password"] }) {
  readonly password!: pulumi.Output<string>;
  readonly hash!: pulumi.Output<string>;
}

const stack = pulumi.getStack();
const bot = new Password("bot", { name: `${stack}-bot`, length: 30 });
const admin = new Hashed("admin", { name: `${stack}-admin`, length: bot.length.apply((length) => length + 10) });

export const botPassword = bot.password;
export const botHash = bot.hash;
export const adminPassword = admin.password;
export const adminHash = admin.hash;
