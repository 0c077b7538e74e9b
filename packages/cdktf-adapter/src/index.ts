import * as cdktf from "cdktf";
import { createAdapter } from "./adapter.ts";
import type { Api } from "./api.ts";

export type { Expr, Ref } from "./types.ts";

type Adapter = Api<{
  resource: cdktf.TerraformResource;
  dataSource: cdktf.TerraformDataSource;
  provider: cdktf.TerraformProvider;
  meta: cdktf.TerraformMetaArguments;
}>;

const adapter: Adapter = createAdapter(cdktf);

export const expr: Adapter["expr"] = adapter.expr;
export const ref: Adapter["ref"] = adapter.ref;
export const lit: Adapter["lit"] = adapter.lit;
export const asString: Adapter["asString"] = adapter.asString;
export const asNumber: Adapter["asNumber"] = adapter.asNumber;
export const asList: Adapter["asList"] = adapter.asList;
export const dependsOn: Adapter["dependsOn"] = adapter.dependsOn;
export const fromToken: Adapter["fromToken"] = adapter.fromToken;
export const constructClass: Adapter["constructClass"] = adapter.constructClass;
export const TokenCheck: Adapter["TokenCheck"] = adapter.TokenCheck;

// What the functions above return.
export type { ProviderSettings } from "./construct-types.ts";
