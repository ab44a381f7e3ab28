// An order list with the weight of a real one: wrappers, classes, icons, a style sheet and a script.
const GOODS = [
  'Bow shackle, 8 mm',
  'Dock line & fender',
  'Cam cleat “Mini”',
  'Öljacke, größe L',
  'Snatch block',
];
const STATES = ['Packed', 'Shipped', 'Delivered'];

const DOLLARS = new Intl.NumberFormat('en-US', { style: 'currency', currency: 'USD' });

export const ELEMENTS_PER_ORDER = 20;

function order(index: number): string {
  const number = 100_000 + index;
  const day = new Date(Date.UTC(2026, 0, 1 + (index % 365))).toISOString().slice(0, 10);
  const total = DOLLARS.format(((index * 7919) % 500_000) / 100 + 1);
  return `
  <li class="order card card--compact" data-id="${number}">
    <div class="card__head row">
      <h3 class="card__title"><a class="link no" href="/orders/${number}?from=list&amp;tab=all">PO-${number}</a></h3>
      <span class="badge state"><i class="icon icon--dot" aria-hidden="true"></i> ${STATES[index % STATES.length]}</span>
    </div>
    <div class="card__body">
      <img class="thumb" alt="" width="48" height="48" loading="lazy">
      <p class="goods"><b>${(index % 9) + 1} ×</b> ${GOODS[index % GOODS.length]!.replace('&', '&amp;')}</p>
      <dl class="facts"><dt>Placed</dt><dd><time>${day}</time></dd><dt>Total</dt><dd class="total">${total}</dd></dl>
    </div>
    <div class="card__menu"><button type="button" class="button">Order again</button><span class="hint" hidden><b>Copied</b></span></div>
  </li>`;
}

function pageAround(body: string): string {
  return `<!doctype html>
<html lang="en-US"><head><meta charset="utf-8"><title>Orders</title>
<style>.row { display: flex; gap: 8px } .card { padding: 8px; border: 1px solid #ccc } .badge { display: inline-block }</style>
<script type="application/json">{"page": "orders"}</script></head>
<body><main><h1>Orders</h1>${body}</main></body></html>`;
}

export function orderList(orders: number, first = 0): string {
  return pageAround(
    `<ul id="orders">${Array.from({ length: orders }, (_, index) => order(first + index)).join('')}</ul>`,
  );
}

/** The same fields in so few nodes that 100,000 rows stay within the limit for one document. */
export function orderTable(orders: number, first = 0): string {
  const row = (index: number): string =>
    `<tr class="order"><td><a class="no" href="/orders/${index}">PO-${index}</a><td class="state">${STATES[index % STATES.length]}` +
    `<td class="goods">${GOODS[index % GOODS.length]}<td><time>2026-03-${10 + (index % 20)}</time><td class="total">$${index}.50`;
  return pageAround(
    `<table>${Array.from({ length: orders }, (_, index) => row(first + index)).join('')}</table>`,
  );
}

/** The page of one order, amid the menus and suggestions of a shop. */
export function orderDetails(number: number): string {
  const menu = Array.from(
    { length: 60 },
    (_, index) => `<li class="menu__item"><a href="/aisles/${index}">Aisle ${index}</a>`,
  );
  const details = `<dl><dt>Carrier</dt><dd class="carrier">Van ${number}</dd><dt>Parcels</dt><dd class="parcels">${(number % 7) + 1}</dd></dl>`;
  const others = Array.from({ length: 12 }, (_, index) => order(number + index).replace('"order ', '"'));
  return pageAround(`<nav><ul>${menu.join('')}</ul></nav>${details}<ul>${others.join('')}</ul>`);
}
