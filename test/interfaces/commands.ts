import { jest } from '@jest/globals';
import { Command, type Argument, type Option } from 'commander';

function describeInput(usage: string, { argChoices, defaultValue }: Argument | Option): string {
  const choices = argChoices ? ` ${argChoices.join(' | ')}` : '';
  return `  ${usage}${choices}${defaultValue === undefined ? '' : ` = ${JSON.stringify(defaultValue)}`}`;
}

function describeCommand(command: Command, above: string[]): string[] {
  const path = [...above, command.name()];
  const help = command.createHelp();
  const usageOf = (argument: Argument) => {
    const name = help.argumentTerm(argument) + (argument.variadic ? '...' : '');
    return argument.required ? `<${name}>` : `[${name}]`;
  };
  const flags = command.options.map((option) =>
    describeInput(option.flags + (option.mandatory ? ' (required)' : ''), option),
  );
  return [
    path.join(' '),
    ...command.registeredArguments.map((argument) => describeInput(usageOf(argument), argument)),
    ...flags.sort(),
    ...command.commands
      .toSorted((a, b) => a.name().localeCompare(b.name()))
      .flatMap((inner) => describeCommand(inner, path)),
  ];
}

/** Every command with its arguments and flags, taken from the program as it is about to read its command line. */
export async function describeCommands(main: string): Promise<string[]> {
  const parse = jest.spyOn(Command.prototype, 'parseAsync').mockResolvedValue(new Command());
  await import(main);
  return describeCommand(parse.mock.contexts[0] as Command, []);
}
