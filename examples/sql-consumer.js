// Keeps two PostgreSQL tables in step with a topic's record stream: `records` as they are now, and their `history`.
//
//     npm install ioredis pg
//     REDIS_URL=redis://localhost:6379 DATABASE_URL=postgres://localhost/shop node sql-consumer.js books
//
// Run one copy for a topic: a record's changes must be applied in order. It may be killed at any moment. An entry is
// acknowledged only after its transaction, and applying a batch again leaves the same rows.
// It exits when it loses Redis or the database, so run it under something that starts it again.
import { Redis } from 'ioredis';
import pg from 'pg';

const [topic] = process.argv.slice(2);
if (!topic) {
  console.error('Usage: node sql-consumer.js TOPIC');
  process.exit(2);
}
const stream = `rewrap:{${topic}}:records`;
const GROUP = 'sql';

const redis = new Redis(process.env.REDIS_URL, { maxRetriesPerRequest: 0 });
const database = new pg.Client(process.env.DATABASE_URL);
await database.connect();
await database.query(`
  CREATE TABLE IF NOT EXISTS records (
    topic text, site text, key text, data jsonb NOT NULL, changed_at timestamptz NOT NULL,
    PRIMARY KEY (topic, site, key)
  )`);
await database.query(`
  CREATE TABLE IF NOT EXISTS history (
    topic text, entry text, site text NOT NULL, key text NOT NULL, op text NOT NULL, cause text NOT NULL,
    before jsonb, data jsonb, changed_at timestamptz NOT NULL,
    PRIMARY KEY (topic, entry)
  );
  CREATE INDEX IF NOT EXISTS history_of_record ON history (topic, site, key, changed_at)`);
await redis.xgroup('CREATE', stream, GROUP, '0', 'MKSTREAM').catch((error) => {
  if (!error.message.startsWith('BUSYGROUP')) throw error;
});

async function apply(id, { op, cause, site, key, before, data, at }) {
  // A snapshot repeats a record, and changes nothing.
  if (['added', 'changed', 'removed'].includes(op)) {
    const row = [topic, id, site, key, op, cause, before, data, at];
    await database.query('INSERT INTO history VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) ON CONFLICT DO NOTHING', row);
  }
  if (op === 'removed') {
    await database.query('DELETE FROM records WHERE (topic, site, key) = ($1, $2, $3)', [topic, site, key]);
  } else if (['added', 'changed', 'snapshot'].includes(op)) {
    await database.query(
      `INSERT INTO records VALUES ($1, $2, $3, $4, $5)
       ON CONFLICT (topic, site, key) DO UPDATE SET data = excluded.data, changed_at = excluded.changed_at`,
      [topic, site, key, data, at],
    );
  }
}

/** `0` is what was read before and never acknowledged; `>` is what is new. */
async function read(from) {
  const streams = await redis.xreadgroup('GROUP', GROUP, 'only', 'COUNT', 500, 'BLOCK', 5000, 'STREAMS', stream, from);
  return streams?.[0][1] ?? [];
}

for (;;) {
  const unfinished = await read('0');
  const entries = unfinished.length > 0 ? unfinished : await read('>');
  if (entries.length === 0) continue;
  await database.query('BEGIN');
  for (const [id, list] of entries) {
    if (list) await apply(id, Object.fromEntries(list.flatMap((name, at) => (at % 2 ? [] : [[name, list[at + 1]]]))));
    else console.error(`Entry ${id} was trimmed before it was applied. Run \`rewrap snapshot ${topic}\`.`);
  }
  await database.query('COMMIT');
  await redis.xack(stream, GROUP, ...entries.map(([id]) => id));
}
