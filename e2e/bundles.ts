// Exports and bundles of stored runs, as bytes.
import type { ExtensionBrowser } from '../src/node/browser/launch.ts';

/** `call` is `buildExport` or `buildBundle`. */
export async function built(extension: ExtensionBrowser, call: string, request: object) {
  const control = await extension.controlPage();
  const address = await control.evaluate(
    async (message) => {
      const { value, problem } = await chrome.runtime.sendMessage(message);
      if (problem) throw new Error(problem.message);
      const reader = new FileReader();
      reader.readAsDataURL(value.blob);
      return new Promise<string>((done) => (reader.onload = () => done(reader.result as string)));
    },
    { channel: 'panel', name: call, request },
  );
  return Buffer.from(address.slice(address.lastIndexOf(',') + 1), 'base64');
}

export const bundleOfRun = (extension: ExtensionBrowser, runId: string) =>
  built(extension, 'buildBundle', { runId, keepHidden: false });
