import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";

/** What a checkout's built packages export, by entry point: each name, its members, and how many arguments it needs. */
export function exportedApi(checkout) {
  const entries = readdirSync(join(checkout, "packages")).flatMap((folder) => {
    const dir = join(checkout, "packages", folder);
    const { name, exports } = JSON.parse(readFileSync(join(dir, "package.json"), "utf8"));
    return Object.entries(exports).flatMap(([path, { types }]) =>
      types ? [[name + path.slice(1), join(dir, types)]] : [],
    );
  });
  const program = ts.createProgram(
    entries.map(([, file]) => file),
    { module: ts.ModuleKind.NodeNext, strict: true, types: [] },
  );
  const checker = program.getTypeChecker();
  const isOurs = ({ declarations = [] }) =>
    declarations.some((node) => !node.getSourceFile().fileName.includes("/node_modules/"));

  function described(name, type) {
    const needed = ({ parameters }) =>
      parameters.filter(({ valueDeclaration: node }) => !node?.questionToken && !node?.dotDotDotToken).length;
    const counts = [...type.getCallSignatures(), ...type.getConstructSignatures()].map(needed);
    return counts.length > 0 ? `${name}(${Math.min(...counts)})` : name;
  }
  const withMembers = (name, type) => [
    described(name, type),
    ...type
      .getProperties()
      .filter((member) => isOurs(member) && /^[a-z]/i.test(member.name))
      .map((member) =>
        described(`${name}.${member.name}`, checker.getNonNullableType(checker.getTypeOfSymbol(member))),
      ),
  ];

  function linesOf(exported) {
    const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
    return [
      ...(symbol.flags & ts.SymbolFlags.Value ? withMembers(exported.name, checker.getTypeOfSymbol(symbol)) : []),
      ...(symbol.flags & ts.SymbolFlags.Type
        ? withMembers(`type ${exported.name}`, checker.getDeclaredTypeOfSymbol(symbol))
        : []),
    ];
  }
  const namesIn = (file) => checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file)));
  return Object.fromEntries(entries.map(([entry, file]) => [entry, namesIn(file).flatMap(linesOf).sort()]));
}
