// The rewrites that make a bound module read as a person would write it. None changes what the program does.
import type { Names } from "../tree/names.ts";
import type { File } from "../tree/nodes.ts";
import { inlineWhen } from "./inline-when.ts";
import { mapValues } from "./map-values.ts";
import { namedTypes } from "./named-types.ts";
import { nativeAssertions } from "./native-assertions.ts";
import { needlessAssertions } from "./needless-assertions.ts";
import { optionalInstances } from "./optional-instances.ts";
import { plainNames } from "./plain-names.ts";
import { repeatedApply } from "./repeated-apply.ts";
import { unusedParameters } from "./unused-parameters.ts";

/** A pass takes all the files of one module. `names` has every name that the module declares or imports. */
export type Pass = (files: readonly File[], names: Names) => readonly File[];

const passes: readonly Pass[] = [
  inlineWhen,
  optionalInstances,
  mapValues,
  repeatedApply,
  nativeAssertions,
  needlessAssertions,
  unusedParameters,
  plainNames,
  namedTypes,
];

export const runPasses: Pass = (files, names) => passes.reduce((tree, pass) => pass(tree, names), files);
