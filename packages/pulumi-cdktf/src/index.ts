import { expr } from "@iac-interop/cdktf-adapter";
import * as cdktf from "cdktf";
import { type Api, createApi } from "./api.ts";
import { libraryOf } from "./library.ts";

const api = createApi(libraryOf(cdktf, expr));

export const toToken: Api["toToken"] = api.toToken;
export const deployStack: Api["deployStack"] = api.deployStack;

// What the functions above return.
export type { DeployedStack } from "./api.ts";
