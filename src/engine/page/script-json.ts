/* The JSON that scripts hold. Nothing is run, so data that is written as JavaScript is not found. */

export interface ScriptJson {
  value: unknown;
  /** It is all of its script, or the right side of its only statement. */
  whole: boolean;
}

const ASSIGNED_TO = /^\s*(?:(?:var|let|const)\s+)?[\w$.[\]'"]{1,80}\s*=\s*(?=[[{])/;
/** What may stand before JSON: an assignment, a call that parses a string, or the comment that wraps a whole script. */
const LEAD =
  /(?:=|^\s*(?:<!--|(?:\/\/|\/\*)?\s*<!\[CDATA\[(?:\s*\*\/)?)?)\s*(?=(?:\[\s*)?\{\s*")|JSON\.parse\(\s*(?=["'])/g;
const STRING = /"[^"\\]*(?:\\.[^"\\]*)*"|'[^'\\]*(?:\\.[^'\\]*)*'/sy;
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[[\]{}]|[\w\s.,:+-]+/sy;

function parse(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

/** Where the brackets that open at `start` close, or where the text stops being JSON. */
function endOfJson(source: string, start: number): number {
  let [end, depth] = [start, 0];
  do {
    TOKEN.lastIndex = end;
    const [token] = TOKEN.exec(source) ?? [];
    if (!token) break;
    end += token.length;
    if (token === '{' || token === '[') depth++;
    else if (token === '}' || token === ']') depth--;
  } while (depth > 0);
  return end;
}

/** Writes a string of JavaScript as one of JSON. */
const asJsonString = (literal: string): string =>
  `"${literal.slice(1, -1).replace(/\\.|"/gs, (sign) => ({ '"': '\\"', "\\'": "'", '\\x': '\\u00' })[sign] ?? sign)}"`;

export function jsonInScript(source: string): ScriptJson[] {
  const rest = source.replace(ASSIGNED_TO, '').trim().replace(/;$/, '');
  const whole = /^[[{]/.test(rest) ? parse(rest) : undefined;
  if (whole) return [{ value: whole, whole: true }];
  const found: ScriptJson[] = [];
  LEAD.lastIndex = 0;
  while (LEAD.test(source)) {
    const start = (STRING.lastIndex = LEAD.lastIndex);
    const [literal] = STRING.exec(source) ?? [];
    const end = literal ? start + literal.length : endOfJson(source, start);
    const json = literal ? parse(asJsonString(literal)) : source.slice(start, end);
    // Templates often leave a description's line breaks unescaped.
    const value = typeof json === 'string' ? parse(json.replace(/[\t\r\n]/g, ' ')) : undefined;
    if (value && typeof value === 'object') found.push({ value, whole: false });
    LEAD.lastIndex = Math.max(end, start + 1);
  }
  return found;
}
