// Generated from the provider's schema. `iac-interop sdk` writes it again, so do not edit it.
export { Provider, providerId, type ProviderArgs } from "./provider.ts";
export { Integer, type IntegerArgs } from "./resources/random_integer.ts";
export { Password, type PasswordArgs } from "./resources/random_password.ts";
export { Pet, type PetArgs } from "./resources/random_pet.ts";
