/** Nodes of a framed page belong to its own window, so `instanceof` does not know them. */
export const isText = (node: Node): node is Text => node.nodeType === Node.TEXT_NODE;

export const collapsed = (text: string): string => text.replace(/\s+/g, ' ').trim();

const BREAKS =
  /^(br|hr|div|p|li|ul|ol|dl|dt|dd|table|tbody|tr|td|th|h[1-6]|section|article|header|footer|center|pre|json)$/;

export function textNodesOf(root: Node): Text[] {
  const walker = root.ownerDocument!.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const nodes: Text[] = [];
  while (walker.nextNode()) {
    if (walker.currentNode.parentElement?.localName !== 'style') nodes.push(walker.currentNode as Text);
  }
  return nodes;
}

/** An element's text nodes, split where the markup starts a new line. */
export function linesOf(root: Element): Text[][] {
  const lines: Text[][] = [[]];
  function visit(node: Node): void {
    if (isText(node)) return void lines.at(-1)!.push(node);
    const name = (node as Element).localName;
    if (name === 'style') return;
    if (BREAKS.test(name)) lines.push([]);
    node.childNodes.forEach(visit);
    if (BREAKS.test(name)) lines.push([]);
  }
  root.childNodes.forEach(visit);
  return lines.filter((line) => textOfLine(line));
}

export const textOfLine = (line: Text[]): string => collapsed(line.map((node) => node.data).join(''));
export const textOf = (element: Element): string => linesOf(element).map(textOfLine).join(' ');

/** Where a text stands inside an element, however the two are spaced. */
export function rangeOfText(element: Element, text: string): Range | undefined {
  const sought = text.replace(/\s/g, '');
  const letters = textNodesOf(element).flatMap((node) =>
    [...node.data.matchAll(/\S/g)].map(({ 0: letter, index }) => ({ node, letter, index })),
  );
  const start = letters
    .map(({ letter }) => letter)
    .join('')
    .indexOf(sought);
  if (start < 0 || !sought) return undefined;
  const [first, last] = [letters[start], letters[start + sought.length - 1]];
  const range = element.ownerDocument.createRange();
  range.setStart(first.node, first.index);
  range.setEnd(last.node, last.index + 1);
  return range;
}
