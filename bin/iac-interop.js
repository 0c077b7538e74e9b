#!/usr/bin/env node
// The command for those who install this repository by its git URL, which bundles the packages.
await import(new URL("bin/iac-interop.js", import.meta.resolve("@iac-interop/migrate/package.json")).href);
