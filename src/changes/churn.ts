import type { RecordData } from '../engine/values/fields.js';
import { changedFields, without } from './change.js';
import { digestOfText } from './digest.js';

const IMAGE_FILE = /\.(?:jpe?g|png|gif|webp|avif|svg)$/i;
const IMAGE_FIELD = /image|img|photo|picture|thumb/i;
const ADDRESS = /^https?:\/\/[^/?#]*([^?#]*)(?:\?([^#]*))?/i;
const VERSION_FOLDER = /\/v\d{10,13}(?=\/)/;
const NAMES_THE_FILE = /^(?:\w*id|sku|file|name|src|url|path)=/i;
const CACHE_BUSTER = /^(?:v|ver|version|t|ts|cb|_|rev|(?:no)?cache\w*|\w*bust\w*|rand|random|rnd|nonce|session\w*)=/i;
/** In seconds or milliseconds since 1970. */
const TIME_STAMP = /(?:^|=)1\d{9}(?:\d{3})?$/;

export const isImageField = (name: string): boolean => IMAGE_FIELD.test(name);

/** What tells an image from another: not the host that serves it, nor what is added to get past a cache. */
function imageOf(field: string, text: string): string {
  const [, path, query = ''] = ADDRESS.exec(text) ?? [];
  if (path === undefined) return text;
  const isFile = IMAGE_FILE.test(path);
  if (!isFile && !isImageField(field)) return text;
  // A file's name tells it apart. A script that serves images is told by its query which one is wanted.
  const isTelling = (parameter: string): boolean =>
    !CACHE_BUSTER.test(parameter) && (NAMES_THE_FILE.test(parameter) || (!isFile && !TIME_STAMP.test(parameter)));
  return [
    path.replace(VERSION_FOLDER, ''),
    ...query.split('&').filter((parameter) => parameter && isTelling(parameter)),
  ].join(' ');
}

function steady(field: string, value: RecordData[string]): RecordData[string] {
  if (typeof value === 'string') return imageOf(field, value);
  if (Array.isArray(value)) return value.map((each) => steady(field, each)) as RecordData[];
  return typeof value === 'object' && !('amount' in value) ? steadyRecord(value) : value;
}

function steadyRecord(data: RecordData): RecordData {
  const result: RecordData = {};
  for (const name in data) result[name] = steady(name, data[name]);
  return result;
}

/** The fields whose change is no news: the ignored ones, and those that only fetch the same images from elsewhere. */
export function quietFields(before: RecordData, after: RecordData, ignored: string[]): string[] {
  const changed = changedFields(before, after, ignored);
  if (changed.length === 0) return ignored;
  const news = changedFields(steadyRecord(before), steadyRecord(after));
  return [...ignored, ...changed.filter((name) => !news.includes(name))];
}

/** The same for two sightings of a record between which no change would be published. */
export const contentDigest = (data: RecordData, ignored: string[]): string =>
  digestOfText(JSON.stringify(steadyRecord(without(data, ignored))));
