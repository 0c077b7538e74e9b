import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";

/** What a checkout's built packages export for users, by entry point: each name and its members, with their types. */
export function exportedApi(checkout) {
  const entries = readdirSync(join(checkout, "packages")).flatMap((folder) => {
    const dir = join(checkout, "packages", folder);
    const { name, exports } = JSON.parse(readFileSync(join(dir, "package.json"), "utf8"));
    return Object.entries(exports).flatMap(([path, conditions]) => {
      const types = conditions.types ?? conditions.default?.types;
      return types && !path.startsWith("./internal") ? [[name + path.slice(1), join(dir, types)]] : [];
    });
  });
  const program = ts.createProgram(
    entries.map(([, file]) => file),
    { module: ts.ModuleKind.NodeNext, strict: true, types: [] },
  );
  const checker = program.getTypeChecker();
  const isOurs = ({ declarations = [] }) =>
    declarations.some((node) => !node.getSourceFile().fileName.includes("/node_modules/"));

  const FLAGS = ts.TypeFormatFlags.NoTruncation | ts.TypeFormatFlags.UseAliasDefinedOutsideCurrentScope;
  // A line for each alternative, so that one can be added. A type that is written in place can gain an optional
  // member, which changes its text and breaks nothing, so it is left out.
  const typed = (place, type) =>
    (type.isUnion() && !type.aliasSymbol ? type.types : [type])
      .map((each) => checker.typeToString(each, undefined, FLAGS))
      .map((text) => (/[{:]|=>/.test(text) ? place : `${place}: ${text.replace(/^(true|false)$/, "boolean")}`));
  const isNeeded = ({ valueDeclaration: node }) => !node?.questionToken && !node?.dotDotDotToken;

  function described(name, type) {
    const signatures = [...type.getCallSignatures(), ...type.getConstructSignatures()];
    if (signatures.length === 0) return undefined;
    return [
      `${name} needs ${Math.min(...signatures.map(({ parameters }) => parameters.filter(isNeeded).length))}`,
      ...signatures.flatMap((signature) => [
        ...signature.parameters.flatMap((each, at) => typed(`${name} takes ${at + 1}`, typeOf(each))),
        ...typed(`${name} gives`, signature.getReturnType()),
      ]),
    ];
  }
  const typeOf = (symbol) => checker.getTypeOfSymbol(symbol);
  const withMembers = (name, type) => [
    ...(described(name, type) ?? [name]),
    ...(type.isUnion() ? type.types.filter((each) => each.isLiteral()).flatMap((each) => typed(name, each)) : []),
    ...type
      .getProperties()
      .filter((member) => isOurs(member) && /^[a-z]/i.test(member.name))
      .flatMap((member) => {
        const [place, own] = [`${name}.${member.name}`, typeOf(member)];
        return described(place, checker.getNonNullableType(own)) ?? typed(place, own);
      }),
  ];

  function linesOf(exported) {
    const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
    return [
      ...(symbol.flags & ts.SymbolFlags.Value ? withMembers(exported.name, typeOf(symbol)) : []),
      ...(symbol.flags & ts.SymbolFlags.Type
        ? withMembers(`type ${exported.name}`, checker.getDeclaredTypeOfSymbol(symbol))
        : []),
    ];
  }
  const namesIn = (file) => checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file)));
  return Object.fromEntries(
    entries.map(([entry, file]) => [entry, [...new Set(namesIn(file).flatMap(linesOf))].sort()]),
  );
}
