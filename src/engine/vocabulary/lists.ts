import { meaning } from './meaning.js';

/* The words in lists of people. */

/** Says what a person did for a work. */
export const CREDIT = meaning({
  en: 'author, editor, ed, eds, translator, trans, illustrator, photographer, narrator',
  de: 'hrsg, übers',
  ja: '著, 著者, 共著, 訳, 監訳, 翻訳, 編, 編著, 編集, 監修, 文, 絵, 画, 作, 写真, 原作',
  zh: '译, 编, 主编',
  ko: '저, 공저, 역, 공역, 편, 편저, 글, 그림, 사진, 지음, 옮김, 엮음, 감수',
});

export const AND_OTHERS = meaning({
  en: 'et al, etc, others, and others, more, and more, # more, and # more',
  de: 'u a',
  ja: 'ほか, 他',
  ko: '외',
});
