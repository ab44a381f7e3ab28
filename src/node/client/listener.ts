// The port that a paired extension connects to. It is open on loopback alone.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename } from 'node:path';
import { WebSocketServer } from 'ws';
import type { Pairing, ToBrowser } from '../../protocol/app.ts';
import { EncryptedChannel } from '../../protocol/bridge/encrypted-channel.ts';

/** A run travels as one message, and Node's longest text has 512 million characters. */
const MAX_MESSAGE_BYTES = 500_000_000;

export type Channel = EncryptedChannel<ToBrowser>;

export interface Listener {
  port: number;
  close(): Promise<void>;
}

/** `onChannel` gets each connection with the extension's Origin, before it is proved. Port 0 is any free one. */
export async function listen(pairing: Pairing, onChannel: (channel: Channel) => void): Promise<Listener> {
  const sockets = new WebSocketServer({ noServer: true, maxPayload: MAX_MESSAGE_BYTES });
  // The extension polls with a plain request first, since Chrome slows down WebSockets that keep failing.
  const server = createServer((_, response) => response.writeHead(204, { connection: 'close' }).end());
  server.on('upgrade', (request, stream, head) => {
    stream.on('error', () => {});
    if (request.headers.origin !== `chrome-extension://${pairing.extensionId}`) {
      stream.end('HTTP/1.1 403 Forbidden\r\nconnection: close\r\n\r\n', () => stream.destroy());
      return;
    }
    sockets.handleUpgrade(request, stream, head, (socket) => {
      // A close follows every error.
      socket.on('error', () => {});
      const name = `${basename(process.argv[1] ?? 'node')} (process ${process.pid})`;
      onChannel(new EncryptedChannel(socket, 'program', pairing.secret, { name }));
    });
  });
  await once(server.listen(pairing.port, '127.0.0.1'), 'listening');
  return {
    port: (server.address() as AddressInfo).port,
    async close() {
      for (const socket of sockets.clients) socket.terminate();
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
