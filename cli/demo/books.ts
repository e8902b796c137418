export interface Book {
  slug: string;
  title: string;
  author: string;
  genre: string;
  cents: number;
}

const SHELVES: Record<string, string> = {
  adventure: `Treasure Island, Robert Louis Stevenson; Moby-Dick, Herman Melville; The Call of the Wild, Jack London;
    The Three Musketeers, Alexandre Dumas; Around the World in Eighty Days, Jules Verne; Kim, Rudyard Kipling;
    Robinson Crusoe, Daniel Defoe; The Prisoner of Zenda, Anthony Hope; Don Quixote, Miguel de Cervantes;
    The Scarlet Pimpernel, Emma Orczy; Lord Jim, Joseph Conrad; Ivanhoe, Walter Scott`,
  mystery: `The Moonstone, Wilkie Collins; The Hound of the Baskervilles, Arthur Conan Doyle; Dracula, Bram Stoker;
    The Thirty-Nine Steps, John Buchan; The Turn of the Screw, Henry James; Frankenstein, Mary Shelley;
    The Mystery of the Yellow Room, Gaston Leroux; The Riddle of the Sands, Erskine Childers; The Trial, Franz Kafka;
    The Leavenworth Case, Anna Katharine Green; Carmilla, Sheridan Le Fanu; Crime and Punishment, Fyodor Dostoevsky`,
  romance: `Pride and Prejudice, Jane Austen; Jane Eyre, Charlotte Brontë; A Room with a View, E. M. Forster;
    Anna Karenina, Leo Tolstoy; The Age of Innocence, Edith Wharton; North and South, Elizabeth Gaskell;
    Far from the Madding Crowd, Thomas Hardy; Wuthering Heights, Emily Brontë; Madame Bovary, Gustave Flaubert;
    Middlemarch, George Eliot; Persuasion, Jane Austen; The Awakening, Kate Chopin`,
  fantasy: `The Time Machine, H. G. Wells; Peter and Wendy, J. M. Barrie; The Wonderful Wizard of Oz, L. Frank Baum;
    The Wind in the Willows, Kenneth Grahame; Through the Looking-Glass, Lewis Carroll; Phantastes, George MacDonald;
    The Picture of Dorian Gray, Oscar Wilde; Five Children and It, Edith Nesbit; Flatland, Edwin Abbott;
    A Christmas Carol, Charles Dickens; The War of the Worlds, H. G. Wells; Orlando, Virginia Woolf`,
};

export const GENRES = Object.keys(SHELVES);

/** A shop's stock: the genres mixed, at prices that differ with `seed`. */
export function stockOf(seed: number): Book[] {
  const books = Object.entries(SHELVES).flatMap(([genre, shelf]) =>
    shelf.split(/;\s+/).map((line) => {
      const [title, author] = line.split(', ');
      return { slug: title.toLowerCase().replace(/\W+/g, '-'), title, author, genre };
    }),
  );
  // 13 has no factor in common with the number of books, so each comes up once.
  return books.map((_, at) => ({
    ...books[(at * 13 + seed) % books.length],
    cents: 649 + ((at * 17 + seed * 5) % 29) * 50,
  }));
}

export const priceText = ({ cents }: Book): string => `$${(cents / 100).toFixed(2)}`;
