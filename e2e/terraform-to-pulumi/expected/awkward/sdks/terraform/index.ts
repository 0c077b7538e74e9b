// Generated from the provider's schema. `iac-interop sdk` writes it again, so do not edit it.
export { Provider, providerId, type ProviderArgs } from "./provider.ts";
export { Data, type DataArgs } from "./resources/terraform_data.ts";
