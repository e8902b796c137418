import { download, fromApt, fromCondaForge } from '../programs/download.js';
import { onPath } from '../programs/on-path.js';
import { RedisError } from './redis-error.js';

const INSTALL_COMMANDS = {
  brew: 'brew install redis',
  'apt-get': 'sudo apt-get install redis-server',
  dnf: 'sudo dnf install valkey',
  pacman: 'sudo pacman -S valkey',
  zypper: 'sudo zypper install redis',
  apk: 'sudo apk add redis',
};

/** The server on PATH, or else one fetched without root into the user's cache. */
export async function redisProgram(say: (news: string) => void): Promise<string> {
  if (process.platform === 'win32') {
    throw new RedisError(
      'Redis does not run on Windows itself. Use WSL, or `docker compose up`, or set `redis:` to a server.',
    );
  }
  const suppliers = [fromCondaForge('redis-server'), fromApt(['redis-tools'], '/usr/bin/redis-check-rdb')];
  const program = onPath('redis-server', 'valkey-server') ?? (await download('redis-server', suppliers, say));
  if (program) return program;
  const fallback = process.platform === 'darwin' ? INSTALL_COMMANDS.brew : INSTALL_COMMANDS['apt-get'];
  const command = Object.entries(INSTALL_COMMANDS).find(([tool]) => onPath(tool))?.[1] ?? fallback;
  throw new RedisError(`Rewrap needs Redis and could not get it. Run \`${command}\`, or set \`redis:\` to a server.`);
}
