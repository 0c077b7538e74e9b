import { defineProvider } from "@iac-interop/core-resources";
import { pipeline } from "./pipeline.ts";
import { iamPolicy } from "./policy.ts";

export default defineProvider({ name: "cloud", version: "1.0.0", resources: { iamPolicy, pipeline } });
