// Handing files to the panel, and checking where it lights a value up.
import type { Page } from '@playwright/test';
import type { Box } from '../src/engine/tree/snapshot.ts';
import { button, expect } from './panel.ts';
import { test as base } from './stage.ts';

/** With a panel beside a page that has nothing to read. */
export const test = base.extend<{ panel: Page }>({
  panel: async ({ extension, page, stage }, use) => {
    await stage.open('<h1>Nothing to read</h1>');
    await use(await extension.clickToolbar(page));
  },
});

export const cell = (panel: Page, name: string) => panel.getByRole('gridcell', { name, exact: true }).first();

export async function dropFile(panel: Page, name: string, content: Uint8Array | string) {
  await panel.locator('main .view').first().waitFor({ state: 'attached' });
  const dataTransfer = await panel.evaluateHandle(
    ([fileName, base64]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], fileName));
      return transfer;
    },
    [name, Buffer.from(content).toString('base64')] as const,
  );
  await panel.dispatchEvent('body', 'drop', { dataTransfer });
}

/** Drops a document, which opens under its name. */
export async function drop(panel: Page, name: string, content: Uint8Array | string) {
  await dropFile(panel, name, content);
  await expect(panel.getByRole('heading', { name, exact: true })).toBeVisible();
}

export async function captureFile(panel: Page) {
  await button(panel, 'Capture').click();
  await expect(panel.getByRole('gridcell').first()).toBeVisible();
}

/** The lit box in the points of a page of this size, and the share of dark pixels that pdf.js drew inside it. */
export async function litBox(
  panel: Page,
  size: { width: number; height: number },
): Promise<Box & { ink: number }> {
  const lit = panel.locator('.lit-box:visible');
  await expect(lit).toBeInViewport({ ratio: 1 });
  return lit.evaluate((element, { width, height }) => {
    const canvas = element.parentElement!.querySelector('canvas')!;
    const [box, page] = [element.getBoundingClientRect(), canvas.getBoundingClientRect()];
    const [left, top] = [(box.left - page.left) / page.width, (box.top - page.top) / page.height];
    const [wide, high] = [box.width / page.width, box.height / page.height];
    const { data } = canvas
      .getContext('2d')!
      .getImageData(left * canvas.width, top * canvas.height, wide * canvas.width, high * canvas.height);
    const ink = data.filter((value, index) => index % 4 === 0 && value < 128).length / (data.length / 4);
    return {
      x0: left * width,
      x1: (left + wide) * width,
      y0: (1 - top - high) * height,
      y1: (1 - top) * height,
      ink,
    };
  }, size);
}
