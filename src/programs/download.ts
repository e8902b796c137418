import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { onPath } from './on-path.js';

/** One way to put a program into an empty folder, as `bin/NAME`, without root. */
export interface Supplier {
  name: string;
  /** The package manager it needs. */
  tool: string | undefined;
  install(tool: string, folder: string, program: string): Promise<void>;
}

const PATIENCE_MS = 10 * 60_000;

async function run(program: string, args: string[], cwd?: string): Promise<string> {
  const env = { ...process.env, LC_ALL: 'C' };
  return (await promisify(execFile)(program, args, { cwd, env, timeout: PATIENCE_MS, maxBuffer: 2 ** 26 })).stdout;
}

/**
 * Gives the path of a program in the user's cache, where the first supplier that can puts it.
 * Gives nothing if none can.
 */
export async function download(
  program: string,
  suppliers: Supplier[],
  say: (news: string) => void,
): Promise<string | undefined> {
  const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'rewrap');
  const path = join(cache, program, 'bin', program);
  for (const { name, tool, install } of suppliers) {
    if (existsSync(path) || !tool) continue;
    say(`Getting ${program} from ${name}, into ${cache}`);
    let draft: string | undefined;
    try {
      mkdirSync(cache, { recursive: true });
      draft = mkdtempSync(join(cache, 'draft-'));
      await install(tool, join(draft, program), program);
      await run(join(draft, program, 'bin', program), ['--version']);
      // Only a whole, working copy ever has the final name.
      renameSync(join(draft, program), join(cache, program));
    } catch (error) {
      say(`That failed: ${(error as Error).message.trim().split('\n').at(-1)}`);
    } finally {
      if (draft) rmSync(draft, { recursive: true, force: true });
    }
  }
  return existsSync(path) ? path : undefined;
}

export function fromCondaForge(name: string): Supplier {
  return {
    name: 'conda-forge',
    tool: onPath('micromamba', 'mamba', 'conda'),
    async install(tool, folder) {
      await run(tool, [
        'create',
        '--yes',
        '--quiet',
        '--prefix',
        folder,
        '--override-channels',
        '-c',
        'conda-forge',
        name,
      ]);
    },
  };
}

/** Unpacks Debian packages with those of their dependencies that the system lacks. `binary` is a path inside them. */
export function fromApt(packages: string[], binary: string): Supplier {
  return {
    name: "the system's apt sources",
    tool: onPath('apt-get'),
    async install(tool, folder, program) {
      const work = `${folder}-apt`;
      for (const path of [join(work, 'partial'), join(folder, 'bin')]) mkdirSync(path, { recursive: true });
      // The system's package lists may be missing or old, and only root can renew those.
      const apt = (...args: string[]): Promise<string> =>
        run(
          tool,
          ['-o', `Dir::State::Lists=${work}`, '-o', `Dir::Cache=${work}`, '-o', 'Debug::NoLocking=1', ...args],
          work,
        );
      await apt('update');
      const plan = await apt('install', '--simulate', '--no-install-recommends', ...packages);
      await apt('download', ...new Set([...packages, ...(plan.match(/(?<=^Inst )\S+/gm) ?? [])]));
      for (const file of readdirSync(work).filter((name) => name.endsWith('.deb'))) {
        await run('dpkg-deb', ['--extract', join(work, file), join(folder, 'root')]);
      }
      writeFileSync(join(folder, 'bin', program), launcher(binary, program), { mode: 0o755 });
    },
  };
}

/** `exec -a`, since Debian's Redis is one binary that goes by the name it is called with. */
const launcher = (binary: string, program: string): string => `#!/bin/bash
root="\${0%/*}/../root"
libraries=("$root"/lib/*-linux-gnu* "$root"/usr/lib/*-linux-gnu* "$root"/usr/lib/*-linux-gnu*/pulseaudio)
IFS=:
LD_LIBRARY_PATH="\${libraries[*]}" exec -a ${program} "$root${binary}" "$@"
`;
