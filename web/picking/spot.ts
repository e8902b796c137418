import { isText, textNodesOf } from './page-text.js';

/** What a person points at on a page. */
export interface Spot {
  element: Element;
  text?: Text;
  /** The character of `text` under the pointer. */
  offset?: number;
}

const showsImage = (element: Element): boolean => element.matches('img, :not(html, body)[data-rewrap-image]');

function boxesOf(text: Text): DOMRect[] {
  const range = text.ownerDocument.createRange();
  range.selectNode(text);
  return [...range.getClientRects()].filter((box) => box.width > 1 && box.height > 1);
}

/** Looks through what lies on top, since shops stretch one invisible link over a whole card. */
export function spotAt(page: Document, x: number, y: number): Spot | undefined {
  const stack = page.elementsFromPoint(x, y);
  const covers = (box: DOMRect): boolean => x >= box.left && x <= box.right && y >= box.top - 2 && y <= box.bottom + 2;
  for (const element of stack) {
    if (element.localName === 'img') return { element };
    const text = [...element.childNodes].filter(isText).find((node) => node.data.trim() && boxesOf(node).some(covers));
    if (!text) continue;
    const caret = page.caretPositionFromPoint(x, y);
    return { element, text, offset: caret?.offsetNode === text ? caret.offset : undefined };
  }
  // Beside the words of a short line, the line is meant. Between records, nothing is.
  const [top] = stack;
  const texts = top ? textNodesOf(top).filter((node) => node.data.trim()) : [];
  if (texts.length === 1) return { element: texts[0].parentElement!, text: texts[0] };
  const background = stack.find(showsImage);
  return background && { element: background };
}

/** Every visible text and image in reading order: the stops of the arrow keys. */
export function allSpots(page: Document): Spot[] {
  return [...page.body.querySelectorAll('*'), page.body]
    .flatMap((element): Spot[] => {
      const texts = [...element.childNodes]
        .filter(isText)
        .filter((text) => text.data.trim() && boxesOf(text).length > 0);
      const image = showsImage(element) && element.clientWidth > 8 ? [{ element }] : [];
      return [...image, ...texts.map((text) => ({ element, text }))];
    })
    .sort((a, b) =>
      (a.text ?? a.element).compareDocumentPosition(b.text ?? b.element) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1,
    );
}
