// Generated from the provider's schema. `iac-interop sdk` writes it again, so do not edit it.
export { Provider, providerId, type ProviderArgs } from "./provider.ts";
export { Password, type PasswordArgs } from "./resources/random_password.ts";
