import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { takeProfile, takeWorkerProfile } from './profile.ts';

const home = mkdtempSync(join(tmpdir(), 'factpin-profile-'));
beforeAll(() => void vi.stubEnv('FACTPIN_HOME', home));
afterAll(() => {
  vi.unstubAllEnvs();
  rmSync(home, { recursive: true });
});

test('a profile is held by a living process, and not by a dead one', async () => {
  const users = join(home, 'profiles/held/users');
  mkdirSync(users, { recursive: true });
  writeFileSync(join(users, String(process.ppid)), '');
  await expect(takeProfile('held', AbortSignal.abort())).rejects.toMatchObject({ code: 'profile_in_use' });
  rmSync(join(users, String(process.ppid)));
  writeFileSync(join(users, String(spawnSync(process.execPath, ['--version']).pid)), '');
  const profile = await takeProfile('held');
  expect(statSync(profile.folder).mode & 0o777).toBe(0o700);
  await profile.release();
});

test('each worker has a copy of its own, which is renewed after a sign-in and not otherwise', async () => {
  const signIn = async (signedInAt: string) => {
    const profile = await takeProfile('shared');
    mkdirSync(profile.browserFolder, { recursive: true });
    writeFileSync(join(profile.browserFolder, 'storage'), signedInAt);
    await profile.write({ sites: [], cookies: [], signedInAt });
    await profile.release();
  };
  const storage = async () => {
    const copy = await takeWorkerProfile('shared');
    await copy.release();
    return readFileSync(join(copy.browserFolder, 'storage'), 'utf8');
  };
  await signIn('first');
  const copies = await Promise.all([takeWorkerProfile('shared'), takeWorkerProfile('shared')]);
  expect(copies.map(({ folder }) => basename(folder))).toEqual(['1', '2']);
  writeFileSync(join(copies[0].browserFolder, 'storage'), 'renewed by the site');
  await Promise.all(copies.map((copy) => copy.release()));
  expect(await storage()).toBe('renewed by the site');
  await signIn('second');
  expect(await storage()).toBe('second');
});

test.each(['..', '../other', '', 'a/b'])('"%s" is no name', (name) =>
  expect(takeProfile(name)).rejects.toMatchObject({ code: 'bad_option' }),
);

test('a damaged file is refused without being quoted', async () => {
  const profile = await takeProfile('damaged');
  writeFileSync(join(profile.folder, 'state.json'), '{"cookies": made-up');
  await expect(profile.read().finally(() => profile.release())).rejects.toThrow(/^(?!.*made-up).*damaged/);
});

test('cookies of version 1 are read, and are written so that only their key opens them', async () => {
  const profile = await takeProfile('old');
  const path = join(profile.folder, 'state.json');
  const state = { sites: [], cookies: [{ name: 'id', value: 'made-up', domain: 'a.example', path: '/' }] };
  writeFileSync(path, JSON.stringify({ profileVersion: 1, ...state }));
  await profile.write(await profile.read());
  expect(readFileSync(path, 'utf8')).not.toContain('made-up');
  expect(statSync(join(home, 'key')).mode & 0o777).toBe(0o600);
  vi.stubEnv('FACTPIN_KEY', 'the key of another machine');
  await expect(profile.read()).rejects.toMatchObject({ code: 'wrong_secret' });
  vi.stubEnv('FACTPIN_KEY', readFileSync(join(home, 'key'), 'utf8'));
  expect(await profile.read()).toEqual(state);
  await profile.release();
});
