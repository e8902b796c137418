import ts from 'typescript';

const printer = ts.createPrinter({ removeComments: true });
const byName = (a: ts.Symbol, b: ts.Symbol) => (a.name < b.name ? -1 : 1);

/** Types whose members are not promised, and so are not followed. */
const OPAQUE = ['Layout', 'Profile', 'Lexicon'];

/** The exports of a declaration file, then every type of the project that they mention. */
export function describeExports(file: string): string[] {
  const program = ts.createProgram([file], { module: ts.ModuleKind.Node20, noLib: true, types: [] });
  const checker = program.getTypeChecker();
  const resolve = (symbol: ts.Symbol) =>
    symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
  const exported = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file)!)!).map(resolve);

  const reached = new Set(exported);
  function follow(node: ts.Node) {
    const found = ts.isIdentifier(node) && checker.getSymbolAtLocation(node);
    const symbol = found && resolve(found);
    const kinds = ts.SymbolFlags.Interface | ts.SymbolFlags.TypeAlias | ts.SymbolFlags.Class | ts.SymbolFlags.Variable;
    const isParameter = symbol && symbol.flags & ts.SymbolFlags.FunctionScopedVariable;
    if (symbol && symbol.flags & kinds && !isParameter && !OPAQUE.includes(symbol.name)) reached.add(symbol);
    node.forEachChild(follow);
  }
  for (const symbol of reached) symbol.declarations?.forEach(follow);

  const print = (symbol: ts.Symbol) =>
    (symbol.declarations ?? []).map((node) =>
      printer.printNode(ts.EmitHint.Unspecified, node, node.getSourceFile()).replace(/^(export )?(declare )?/, ''),
    );
  const mentioned = [...reached].slice(exported.length);
  return [
    '# Exported',
    ...exported.sort(byName).flatMap(print),
    '',
    `# Mentioned by those. Opaque: ${OPAQUE.join(', ')}`,
    ...mentioned.sort(byName).flatMap(print),
  ];
}

/** The members of a type that is a union of strings. */
export function valuesOfType(file: string, name: string): string[] {
  const { statements } = ts.createSourceFile(file, ts.sys.readFile(file)!, ts.ScriptTarget.Latest);
  const alias = statements.filter(ts.isTypeAliasDeclaration).find((each) => each.name.text === name)!;
  return (alias.type as ts.UnionTypeNode).types.map(
    (member) => ((member as ts.LiteralTypeNode).literal as ts.StringLiteral).text,
  );
}
