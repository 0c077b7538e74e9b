// For this project's own packages. Any release may change these names.

// Nothing here loads Pulumi's SDK.

// Names.
export { blockMapping, providerMapping } from "./mapping.ts";
export { readPluginMapping, type PluginMapping } from "./plugin-mapping.ts";
export type { AssetRule, FieldMapping, FieldOverride, Overrides } from "./mapping.ts";
export { packageLayout, type PackageLayout, type TypeLayout, type TypeLayouts } from "./layout.ts";
export { BRIDGE_PLUGIN, pluginLayout, type PulumiPlugin } from "./plugins.ts";
export { propertyPath, terraformPaths } from "./property-path.ts";
export { mappingOfShape, shapeOf, type Shape } from "./shape.ts";
export { camelCase, dataSourceToken, providerToken, resourceToken } from "./tokens.ts";

// Values.
export { fromProperties, fromWire } from "../wire/decode.ts";
export { toProperties, toWire } from "../wire/encode.ts";
export { isWireObject, isWireSecret, unwrapSecret, wireSecret, withoutSecrets } from "../wire/wire.ts";
export type { Wire, WireObject } from "../wire/wire.ts";

// Resources.
export { configOf, mapAttributes, migratedInputs } from "./inputs.ts";
export { objectFromOutputs, objectToOutputs } from "./object.ts";
export { argumentsFromBridged, mappedLayout, objectFromBridged, storedMapping, type BridgedLayout } from "./bridged.ts";
export { bridgedInputs, generatedNames, objectToBridged, plannedFromBridged, type FileHash } from "./to-bridged.ts";
export { storedAsset, takesContents, type AssetText, type StoredAsset } from "./bridged-document.ts";

// Files and the CLI.
export { readCheckpoint, writeCheckpoint, type Checkpoint, type CheckpointResource } from "./checkpoint.ts";
export type { PulumiErrorCode, PulumiOptions } from "./cli.ts";
export { readSavedPlan } from "./preview.ts";
export type { PlannedGoal, PlannedResource, Preview, PreviewDiagnostic, PreviewStep, SavedPlan } from "./preview.ts";
export { DECLARED, storedDeclaration, type Provisioner } from "./declaration.ts";
export { provision, provisionersToWire, toProvisioner } from "./local-command.ts";
export { DELTA } from "./delta.ts";
export { ENGINE_KEYS, readReserved, RESERVED } from "./reserved.ts";
export { withParsedSettings } from "./settings.ts";
