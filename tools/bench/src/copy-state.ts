// Our side of the state benchmark: a state file is read with the aws provider's schemas, and written to stdout.
import { readFileSync } from "node:fs";
import { launchProvider, readState, writeState } from "@iac-interop/tf-bridge";

const [file, binary, hash] = process.argv.slice(2) as [string, string, string];
const provider = await launchProvider(binary, { hash });
const schemas = await provider.schemas();
await provider.close();
const snapshot = readState(readFileSync(file, "utf8"), () => schemas);
if (snapshot.instances.some(({ raw }) => raw)) throw new Error("An instance did not get its schema's types.");
process.stdout.write(writeState(snapshot));
