import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';

/** The network between one daemon and Redis. `onSent` sees what the daemon sends, just after it is passed on. */
export async function startRelay(redisPort: number, onSent: (text: string) => void) {
  const sockets = new Set<Socket>();
  let stalled = false;

  function carry(from: Socket, to: Socket, onData?: typeof onSent) {
    sockets.add(from.setNoDelay());
    from.on('data', (chunk) => {
      to.write(chunk);
      onData?.(chunk.toString('latin1'));
    });
    from.on('error', () => {});
    from.on('close', () => {
      sockets.delete(from);
      to.end();
    });
    if (stalled) from.pause();
  }

  const server = createServer((daemon) => {
    const redis = connect(redisPort, '127.0.0.1');
    carry(daemon, redis, onSent);
    carry(redis, daemon);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `redis://127.0.0.1:${(server.address() as AddressInfo).port}`,
    /** Redis carries out what it has received, and the daemon never hears the answer. */
    reset() {
      for (const socket of sockets) if (socket.remotePort !== redisPort && !socket.connecting) socket.resetAndDestroy();
    },
    /** Nothing passes until the returned function is called. Then all of it does, late. */
    stall() {
      stalled = true;
      for (const socket of sockets) socket.pause();
      return () => {
        stalled = false;
        for (const socket of sockets) socket.resume();
      };
    },
    async close() {
      for (const socket of sockets) socket.destroy();
      await once(server.close(), 'close');
    },
  };
}
