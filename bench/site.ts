// A shop on loopback, for the crawls that need no browser. Its list has `pages` pages of `rowsPerPage` orders.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { orderDetails, orderList, orderTable } from './generate.ts';

export interface Shop {
  url: string;
  close(): void;
}

export interface ShopOptions {
  pages: number;
  rowsPerPage: number;
  layout: typeof orderList | typeof orderTable;
  onRequest?: (path: string) => void;
}

export async function startShop({ pages, rowsPerPage, layout, onRequest }: ShopOptions): Promise<Shop> {
  const listPage = (page: number): string => {
    const next = page < pages ? `<a class="next" rel="next" href="/list/${page + 1}">Next</a>` : '';
    const count = `<p class="count">${pages * rowsPerPage} orders</p>`;
    return layout(rowsPerPage, (page - 1) * rowsPerPage).replace('</main>', `${count}${next}</main>`);
  };
  const server = createServer((request, response) => {
    onRequest?.(request.url!);
    const [, kind, number] = /^\/(list|orders)\/(\d+)/.exec(request.url!) ?? [];
    response.writeHead(kind ? 200 : 404, { 'content-type': 'text/html; charset=utf-8' });
    response.end(kind === 'list' ? listPage(Number(number)) : kind && orderDetails(Number(number)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/list/1`,
    close: () => server.close().closeAllConnections(),
  };
}
