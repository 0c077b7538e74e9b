import type {
  Catalog,
  Diagnostic,
  FunctionParameter,
  FunctionSignature,
  ProviderSchemas,
} from "@iac-interop/core-resources/internal";
import type { Type } from "@iac-interop/core-values";
import type { Block, ObjectType, Path, Schema } from "@iac-interop/core-values/internal";
import { typeText } from "../codec/type-json.ts";
import { NESTINGS, WARNING } from "../plugin/from-wire.ts";
import { encodeMessage, type MessageName, type Outgoing } from "../plugin/messages.ts";

const ERROR = 1;
const typeBytes = (type: Type): Buffer => Buffer.from(typeText(type));

export function pathToWire(path: Path): Outgoing<"Path"> {
  return {
    steps: path.map((step) =>
      typeof step === "string" ? { attribute: step } : typeof step === "number" ? { index: step } : step,
    ),
  };
}

export function diagnosticsToWire(diagnostics: readonly Diagnostic[]): Outgoing<"Diagnostic">[] {
  return diagnostics.map(({ severity, summary, detail, path }) => ({
    severity: severity === "warning" ? WARNING : ERROR,
    summary: summary.toWellFormed(),
    detail: detail?.toWellFormed(),
    path: path?.length ? pathToWire(path) : undefined,
  }));
}

function attributesToWire({ attributes }: Block): Outgoing<"Attribute">[] {
  return Array.from(attributes, ([name, { type, nested, ...flags }]) => ({
    name,
    ...flags,
    ...(nested
      ? { nested: { attributes: attributesToWire(nested.block), nesting: NESTINGS.indexOf(nested.nesting) + 1 } }
      : { type: typeBytes(type) }),
  }));
}

function blockToWire(block: Block): Outgoing<"Block"> {
  const blocks = Array.from(block.blocks, ([name, nested]) => ({
    ...nested,
    name,
    block: blockToWire(nested.block),
    nesting: NESTINGS.indexOf(nested.nesting) + 1,
  }));
  return { ...block, attributes: attributesToWire(block), blocks };
}

const schemaToWire = ({ version, block }: Schema): Outgoing<"Schema"> => ({ version, block: blockToWire(block) });

const parameterToWire = (parameter: FunctionParameter): Outgoing<"Parameter"> => ({
  ...parameter,
  type: typeBytes(parameter.type),
});

function functionToWire({ parameters, variadic, returns, description }: FunctionSignature): Outgoing<"Function"> {
  return {
    parameters: parameters.map(parameterToWire),
    variadic: variadic && parameterToWire(variadic),
    returns: { type: typeBytes(returns) },
    description,
  };
}

function entries<T, N extends MessageName>(
  catalog: Catalog<T>,
  message: N,
  convert: (item: T) => Outgoing<N>,
): Outgoing<"Entry">[] {
  return Array.from(catalog.keys(), (key) => ({ key, value: encodeMessage(6, message, convert(catalog.get(key)!)) }));
}

export const functionsToWire = ({ functions }: ProviderSchemas): Outgoing<"Entry">[] =>
  entries(functions, "Function", functionToWire);

export const identitiesToWire = ({ identities }: ProviderSchemas): Outgoing<"Entry">[] =>
  entries(identities, "IdentitySchema", ({ version, type }) => ({
    version,
    attributes: Array.from((type as ObjectType).attributes, ([name, each]) => ({
      name,
      type: typeBytes(each),
      requiredForImport: true,
    })),
  }));

export function schemasToWire(schemas: ProviderSchemas): Outgoing<"SchemaResponse"> {
  return {
    provider: schemaToWire(schemas.provider),
    resources: entries(schemas.resources, "Schema", schemaToWire),
    dataSources: entries(schemas.dataSources, "Schema", schemaToWire),
    ephemerals: entries(schemas.ephemerals ?? new Map(), "Schema", schemaToWire),
    functions: functionsToWire(schemas),
    // The engine then asks for the schemas once in a command, and not once for each start.
    capabilities: { schemaOptional: true, moves: true },
  };
}
