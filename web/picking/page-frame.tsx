import { Images, Paintbrush } from 'lucide-preact';
import type { ComponentChildren, RefObject, VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { PageRecord, ShownPage } from '../../src/server/schemas/pages.js';
import { apiUrl, request } from '../api/client.js';
import { useSubmit } from '../api/use-post.js';
import { Button } from '../components/button.js';
import { Notice, Skeleton } from '../components/states.js';
import { plural } from '../format.js';
import { preference } from '../observable.js';
import { elementAt, highlight } from './highlight.js';
import { attachPointer, type Pointer } from './pointer.js';
import { placed, readingsOf } from './readings.js';
import type { Picked, Slot } from './slots.js';

/** A page is laid out as on a desktop and shrunk to fit, but not so far that it cannot be read. */
const LAYOUT_WIDTH = 1000;
const LEAST_SCALE = 0.7;

const assetHosts = preference<'own' | 'all'>('asset-hosts', 'own');

interface PageFrameProps {
  title: string;
  page: ShownPage;
  records?: PageRecord[];
  slots: Slot[];
  /** The field that a click fills. */
  picking?: Slot;
  onPick?(readings: Picked[]): void;
  /** The record to bring into view. */
  reveal?: PageRecord;
  children?: ComponentChildren;
}

/** The frame's document as soon as it is parsed. Its `load` event would wait for every image. */
function useParsedPage(frame: RefObject<HTMLIFrameElement | null>, src: string): Document | undefined {
  const [page, setPage] = useState<Document | undefined>(undefined);
  useEffect(() => {
    setPage(undefined);
    const watching = setInterval(() => {
      const framed = frame.current?.contentDocument;
      if (!framed?.URL.endsWith(src) || framed.readyState === 'loading') return;
      clearInterval(watching);
      setPage(framed);
    }, 30);
    return () => clearInterval(watching);
  }, [src]);
  return page;
}

function useScale(viewport: RefObject<HTMLElement | null>): number {
  const [scale, setScale] = useState(1);
  useLayoutEffect(() => {
    const resizing = new ResizeObserver(([{ contentRect }]) =>
      setScale(Math.max(LEAST_SCALE, Math.min(1, contentRect.width / LAYOUT_WIDTH))),
    );
    resizing.observe(viewport.current!);
    return () => resizing.disconnect();
  }, []);
  return scale;
}

function bringIntoView(element: Element): void {
  const { top, bottom } = element.getBoundingClientRect();
  const view = element.ownerDocument.defaultView;
  if (view && (top < 0 || bottom > view.innerHeight * 0.85)) view.scrollBy(0, top - view.innerHeight / 2);
}

/** A stranger's page in a sandbox, with the extracted values highlighted and, while a field is chosen, open to clicks. */
export function PageFrame(props: PageFrameProps): VNode {
  const { title, page, records = page.records, slots, picking, reveal, children } = props;
  const hosts = assetHosts.use();
  const src = apiUrl(['pages', page.id, hosts, 'view']);
  const frame = useRef<HTMLIFrameElement>(null);
  const viewport = useRef<HTMLDivElement>(null);
  const framed = useParsedPage(frame, src);
  const scale = useScale(viewport);
  const [styled, setStyled] = useState(true);
  const [announced, announce] = useState('');
  const pointer = useRef<Pointer | undefined>(undefined);
  const latest = useRef(props);
  latest.current = props;

  useLayoutEffect(() => {
    if (!framed) return;
    pointer.current = attachPointer(framed, {
      announce,
      enabled: () => Boolean(latest.current.picking),
      pick(spot, selection) {
        const { picking: slot, onPick } = latest.current;
        const readings = slot && (selection ? [placed(spot, selection)] : readingsOf(spot, slot));
        if (readings?.length) onPick?.(readings);
      },
    });
  }, [framed]);
  useLayoutEffect(() => framed && highlight(framed, records, slots), [framed, records, JSON.stringify(slots)]);
  const revealed = reveal?.places[0]?.offset;
  useLayoutEffect(() => {
    const element = framed && revealed !== undefined && elementAt(framed, revealed);
    if (!element) return;
    bringIntoView(element);
    if (picking) pointer.current?.moveTo(element);
  }, [framed, revealed]);
  useEffect(() => {
    for (const sheet of framed?.styleSheets ?? []) sheet.disabled = !styled;
  }, [framed, styled]);

  // A frame cannot tell why it was refused, so the same is asked again.
  const { error, submit } = useSubmit();
  const explainFailure = (): Promise<void> =>
    submit(async () => frame.current?.contentDocument?.contentType === 'text/html' || request('GET', src));

  return (
    <section class="card page-frame" aria-label={title}>
      <div class="page-bar">
        {children}
        <span class="address clip" title={page.url}>
          {page.url}
        </span>
        {page.otherHosts.length > 0 && (
          <Button
            icon={Images}
            pressed={hosts === 'all'}
            onClick={() => assetHosts.set(hosts === 'all' ? 'own' : 'all')}
          >
            <span title={page.otherHosts.join(', ')}>Load from {plural(page.otherHosts.length, 'other host')}</span>
          </Button>
        )}
        <Button
          kind="quiet"
          icon={Paintbrush}
          label="Show without styles"
          pressed={!styled}
          onClick={() => setStyled(!styled)}
        />
      </div>
      <div
        ref={viewport}
        class="page-viewport"
        role="application"
        tabIndex={0}
        aria-label={`${title}. Arrow keys move between its values${picking ? `, and Enter picks one as ${picking.path}` : ''}.`}
        onKeyDown={(event) => pointer.current?.onKey(event)}
      >
        <iframe
          ref={frame}
          key={src}
          src={src}
          title={title}
          sandbox="allow-same-origin"
          tabIndex={-1}
          onLoad={explainFailure}
          style={{ '--scale': scale }}
        />
        {error ? <Notice tone="bad">{error.message}</Notice> : !framed && <Skeleton />}
        <span class="key-help">Arrows move · Page Down skips{picking && ' · Enter picks'}</span>
      </div>
      <span class="unseen" role="status">
        {announced}
      </span>
    </section>
  );
}
