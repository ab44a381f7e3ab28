// A whole list from the panel: what it will do, its progress, a lapsed login, and the report.
import { signIn } from '../fixtures/site/sign-in.ts';
import { demoDefinition } from './crawling.ts';
import { pressCaptureShortcut } from './harness.ts';
import { button, expect, expectAccessible, register, shownRows, test, verdict } from './panel.ts';

test('shows what a definition does, pauses for the login, and reports on each page', async ({
  extension,
  page,
  site,
}) => {
  test.slow();
  await extension.grantSite(site.url);
  await register(extension, demoDefinition('history-next'));
  await signIn(page, site, '/history/expiring');
  const panel = await extension.clickToolbar(page);
  const reach = panel.getByRole('region', { name: 'What this definition does' });
  await expect(reach).toContainText(/127\.0\.0\.1.*Clicks \.next until the list ends/);
  await pressCaptureShortcut(page);
  await expect(panel.getByRole('alert')).toContainText('Read what it does');
  expect(site.requests.filter((request) => request.startsWith('GET /history'))).toHaveLength(2);
  await expectAccessible(panel, 'crawl before its first run');

  await button(panel, 'Capture').click();
  await expect(verdict(panel)).toHaveText('Paused 12 of 30 rows');
  await expect(panel.getByRole('alert')).toContainText('sign in');
  await expect.poll(async () => (await shownRows(panel))[0]?.[0]).toBe(site.data.orders[0]!.number);
  await expect(reach).toBeHidden();
  await expectAccessible(panel, 'crawl paused');

  await button(panel, 'Stop').press('Enter');
  await expect(verdict(panel)).toHaveText('Incomplete 12 of 30 rows');
  await expect(button(panel, 'Resume')).toBeFocused();
  await expectAccessible(panel, 'crawl stopped');
  await panel.keyboard.press('Enter');

  // The run tries the page again, and pauses as before.
  await expect(button(panel, 'Sign in')).toBeVisible();
  const opened = extension.context.waitForEvent('page');
  await button(panel, 'Sign in').press('Enter');
  const form = await opened;
  // Beside another tab, the run stays in sight.
  await expect(panel.getByRole('list', { name: 'Runs that have not ended' })).toContainText('Paused');
  await form.getByRole('button', { name: 'Sign in' }).click();
  await expect(panel.getByRole('list', { name: 'Runs that have not ended' })).toBeHidden();
  await form.close();
  await page.bringToFront();
  await expect(verdict(panel)).toHaveText('Complete 30 rows, as the site counts');

  await button(panel, 'Report').press('Enter');
  const report = panel.getByRole('dialog', { name: 'Report' });
  await expect(report).toContainText('30 of 30; Next was disabled');
  await expect(report.locator('td:last-child')).toHaveText(['12', '12', '6']);
  await expectAccessible(panel, 'crawl report');
  await panel.keyboard.press('Escape');
  await expect(button(panel, 'Report')).toBeFocused();
});
