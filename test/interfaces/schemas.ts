/** A JSON Schema, or an OpenAPI document. */
type Schema = Record<string, any>;

const alternativesOf = (schema: Schema): Schema[] =>
  (schema.anyOf ?? schema.oneOf ?? schema.allOf)?.flatMap(alternativesOf) ?? [schema];

function typeOf(schema: Schema): string {
  if (schema.$ref) return schema.$ref.split('/').at(-1);
  const values = schema.enum ?? ('const' in schema && [schema.const]);
  return values
    ? values.map((value: unknown) => JSON.stringify(value)).join(' | ')
    : [schema.type ?? 'any'].flat().join(' | ');
}

/** A line for each key, however deep: its path, `?` if it may be left out, its type and its default. */
export function describeSchema(schema: Schema, path: string, optional = false): string[] {
  const alternatives = alternativesOf(schema);
  const types = [...new Set(alternatives.map(typeOf))].join(' | ');
  const fallback = 'default' in schema && alternatives.every((each) => !each.properties);
  const inner = alternatives.flatMap(({ properties = {}, required = [], additionalProperties, items }) => [
    ...Object.keys(properties)
      .sort()
      .flatMap((key) => describeSchema(properties[key], `${path}.${key}`, !required.includes(key))),
    ...(additionalProperties ? describeSchema(additionalProperties, `${path}.*`) : []),
    ...(items ? describeSchema(items, `${path}[]`) : []),
  ]);
  const line = `${path}${optional ? '?' : ''}: ${types}${fallback ? ` = ${JSON.stringify(schema.default)}` : ''}`;
  return [line, ...new Set(inner)];
}

export const describeNamed = (schemas: Schema = {}): string[] =>
  Object.keys(schemas)
    .sort()
    .flatMap((name) => ['', ...describeSchema(schemas[name], name)]);

function describeOperation({ parameters = [], requestBody, responses }: Schema): string[] {
  const json = (message: Schema | undefined, name: string) => {
    const schema = message?.content?.['application/json']?.schema;
    return schema ? describeSchema(schema, name) : [];
  };
  const { default: _failure, ...answers } = responses;
  return [
    ...parameters.flatMap((each: Schema) => describeSchema(each.schema, `${each.in}.${each.name}`, !each.required)),
    ...json(requestBody, 'body'),
    ...Object.keys(answers).flatMap((status) => (status === '204' ? [status] : json(answers[status], status))),
  ];
}

export function describeApi({ paths, components }: Schema): string[] {
  const routes = Object.keys(paths)
    .sort()
    .flatMap((path) =>
      Object.entries<Schema>(paths[path]).flatMap(([method, operation]) => [
        `${method.toUpperCase()} ${path}`,
        ...describeOperation(operation).map((line) => `  ${line}`),
      ]),
    );
  return [...routes, ...describeNamed(components.schemas)];
}
