import fc from 'fast-check';
import { findTyped } from '../../src/engine/values/find.js';
import { formatOfLocale, inferFormat } from '../../src/engine/values/format.js';
import { parseValue } from '../../src/engine/values/parse-value.js';

const read = (text, format = {}) => parseValue({ type: 'date' }, text, format);

test.each([
  ['2024-03-07', '2024-03-07'],
  ['2024/3/7', '2024-03-07'],
  ['20240307', '2024-03-07'],
  ['25/12/2024', '2024-12-25'],
  ['12-25-24', '2024-12-25'],
  ['5/5/99', '1999-05-05'],
  ['07.03.2024', '2024-03-07'],
  ['Thursday, March 7th, 2024', '2024-03-07'],
  ['Sept. 7 2024', '2024-09-07'],
  ['7th of MARCH 2024', '2024-03-07'],
  ['07-Mar-24', '2024-03-07'],
  ['Published 7 Mar 2024 by Orchard Press', '2024-03-07'],
  ['7. März 2024', '2024-03-07'],
  ['1er août 2024', '2024-08-01'],
  ['mar., 7 de mayo de 2024', '2024-05-07'],
  ['7 марта 2024 г.', '2024-03-07'],
  ['2024. március 7.', '2024-03-07'],
  ['2024年3月7日', '2024-03-07'],
  ['2024년 3월', '2024-03'],
  ['March 2024', '2024-03'],
  ['03/2024', '2024-03'],
  ['2024-03', '2024-03'],
  ['© 1987', '1987'],
  ['March 7, 2024 at 3:05 PM', '2024-03-07T15:05'],
  ['7 March 2024, 12am', '2024-03-07T00:00'],
  ['7 March 2024 10:00-12:00', '2024-03-07T10:00'],
  ['2024-03-07T09:30:15-05:00', '2024-03-07T09:30:15-05:00'],
  ['2024-03-07T09:30:15.250Z', '2024-03-07T09:30:15.250Z'],
  ['Thu, 07 Mar 2024 09:30:15 GMT', '2024-03-07T09:30:15Z'],
])('%s', (text, value) => expect(read(text)).toEqual({ value }));

test.each([
  'yesterday',
  '3 days ago',
  'March 7',
  'Sun Tzu',
  '31 February 2024',
  '2023-02-29',
  '13/13/2024',
  '5-7 June 2024',
  '1999-2004',
  'ISBN 9781234567897',
  '1 May 2024 to 3 June 2024',
])('%s is reported', (text) => expect(read(text)).toHaveProperty('problem'));

test('the order of day and month comes from the locale or the column, and is never guessed', () => {
  expect(read('03/04/2024')).toMatchObject({ ambiguous: true, problem: expect.stringContaining('locale') });
  expect(read('03/04/2024', formatOfLocale('en-US'))).toEqual({ value: '2024-03-04' });
  expect(read('03/04/2024', formatOfLocale('en-GB'))).toEqual({ value: '2024-04-03' });
  expect(read('03/04/2024', inferFormat('date', ['03/04/2024', '28/04/2024']))).toEqual({ value: '2024-04-03' });
  expect(inferFormat('date', ['04/28/2024', '28/04/2024'])).toEqual({});
});

test("a month's name is read in the site's language first", () => {
  expect(read('7. listopada 2024')).toEqual({ value: '2024-11-07' });
  expect(read('7. listopada 2024', formatOfLocale('hr'))).toEqual({ value: '2024-10-07' });
});

test('dates are found in running text', () => {
  const text = 'No. 2211, argued May 3, 2021; decided 14.09.2021.';
  const marked = findTyped('date', text).filter((span) => span.marked);
  expect(marked.map(({ start, end }) => text.slice(start, end))).toEqual(['May 3, 2021', '14.09.2021']);
});

test('whatever Intl writes in a common locale is read back', () => {
  const locales = 'en-US en-GB de fr es it pt nl sv da nb fi pl cs hu ro ru uk el tr id vi ja zh ko'.split(' ');
  const property = fc.property(
    fc.constantFrom(...locales),
    fc.constantFrom('full', 'long', 'medium'),
    fc.date({ min: new Date('1950-01-01'), max: new Date('2060-01-01'), noInvalidDate: true }),
    (locale, dateStyle, date) => {
      const text = new Intl.DateTimeFormat(locale, { dateStyle, timeZone: 'UTC' }).format(date);
      expect([text, read(text, formatOfLocale(locale))]).toEqual([text, { value: date.toISOString().slice(0, 10) }]);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
