// Generated from the provider's schema. `iac-interop sdk` writes it again, so do not edit it.
export { Provider, providerId, type ProviderArgs } from "./provider.ts";
export { Id, type IdArgs } from "./resources/random_id.ts";
export { Integer, type IntegerArgs } from "./resources/random_integer.ts";
export { Pet, type PetArgs } from "./resources/random_pet.ts";
export { getEphemeralPassword, getEphemeralPasswordOutput, type GetEphemeralPasswordArgs, type GetEphemeralPasswordResult } from "./data-sources/random_ephemeral_password.ts";
