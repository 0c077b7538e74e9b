import { createRequire } from "node:module";

interface Libraries {
  bcryptjs: typeof import("bcryptjs");
  "iconv-lite": typeof import("iconv-lite");
  "ipaddr.js": typeof import("ipaddr.js");
  re2js: typeof import("re2js");
  yaml: typeof import("yaml");
}

const require = createRequire(import.meta.url);

/** Loads a library on first use. Plugins and generated programs import this package at every start, and seldom need one. */
export function library<Name extends keyof Libraries>(name: Name): Libraries[Name] {
  return require(name) as Libraries[Name];
}
