// Binding a whole configuration, against the modules that other compilations have written or want.
import { EMPTY_LIBRARY, type ModuleFacts, type ModuleRecord } from "../library.ts";
import type { CompileOptions } from "../program.ts";
import type { File } from "../tree/nodes.ts";
import { Compilation } from "./compilation.ts";
import { ModuleInterface } from "./module/module-interface.ts";
import { openArguments } from "./module/open.ts";
import { compileRoot } from "./module/root.ts";
import type { Unit } from "./scope.ts";

export interface BoundUnit {
  readonly unit: Unit;
  readonly files: readonly File[];
}

export interface BoundProgram {
  readonly compilation: Compilation;
  /** It is absent where only the modules that the root calls were bound. */
  readonly root: BoundUnit | undefined;
  readonly modules: ReadonlyMap<ModuleInterface, BoundUnit>;
}

/** Binding repeats until what the modules' callers pass has stopped growing. */
function bindOnce(compilation: Compilation, withRoot: boolean): BoundProgram {
  const signatures = [...compilation.interfaces.values()];
  let root;
  do {
    // A module that calls none is bound again only when its own facts grow.
    for (const signature of signatures) if (signature.module.calls.size > 0) signature.forget();
    compilation.changed = false;
    if (withRoot) root = compileRoot(compilation);
    else signatures[0]!.compiled();
  } while (compilation.changed);
  const bound = signatures.map(
    (each) => [each, { unit: each.compiled().unit, files: [each.compiled().file] }] as const,
  );
  return { compilation, root, modules: new Map(bound) };
}

/** Binds a configuration. A module whose file does not cover what the program passes gets another file. */
export function bindProgram(options: CompileOptions, withRoot = true): BoundProgram {
  const outgrown = new Set<ModuleRecord>();
  for (;;) {
    const bound = bindOnce(new Compilation(options, outgrown), withRoot);
    const found = [...bound.modules.keys()].filter((each) => each.written && each.isOutgrown());
    if (found.length === 0) return bound;
    for (const { written } of found) outgrown.add(written!);
  }
}

/** Binds the one module that the root calls, for callers that are not known. It keeps what `earlier` callers pass. */
export function bindAlone(options: CompileOptions, earlier: ModuleFacts | undefined): BoundProgram {
  const { library = EMPTY_LIBRARY } = options;
  const first = new Compilation(options);
  const [{ module, identity }] = first.interfaces.values() as unknown as [ModuleInterface];
  function bindTo(passed: ModuleFacts["passed"]): BoundProgram {
    const open = {
      secrets: [...module.variables.keys()],
      waits: true,
      isAwaited: true,
      exact: [],
      createFirst: {},
      lateProviders: [],
    };
    const facts = { ...open, ...earlier, passed: { ...passed, ...earlier?.passed } };
    const wanted = new Map([...library.wanted, [identity.key, facts]]);
    const written = library.written.filter(({ key }) => key !== identity.key);
    return bindProgram({ ...options, library: { ...library, wanted, written } }, false);
  }
  const awaits = (passed: ModuleFacts["passed"]): boolean => [...bindTo(passed).modules.values()][0]!.unit.awaits;
  return bindTo(openArguments(first, module, awaits));
}
