import { defineManifest } from '@crxjs/vite-plugin';
import project from './package.json' with { type: 'json' };

const icons = Object.fromEntries([16, 32, 48, 128].map((size) => [size, `icons/icon-${size}.png`]));

// Messages can then carry a Blob, which is not copied and has no size limit. CRXJS has no type for the key.
const untyped = { message_serialization: 'structured_clone' };

// docs/guide/privacy.md gives the reason for each permission.
export default defineManifest({
  manifest_version: 3,
  name: 'Factpin',
  version: project.version,
  description: project.description,
  // A public key fixes the extension's id, so that moving its folder does not orphan the stored runs.
  key: 'MIIBIjANBgkqhkiG9w0BAQEFAAOCAQ8AMIIBCgKCAQEA2HPrIVpwizW7ICBF6tjLuo63VBtaoN22aqt9tDqpLJ8/jS9NeQ6L0WzgzcG++BsHtB5zvH791sSXKrclQmUOZvtqEIaKv9rbHCRlAtqYyWz079zzjSnPMpUAHsKWWQk0skM0Bh9CosoRgDrUR1eJOgA+LIj7t10c7xFirASXvY3oSIjx18ZA77Q5mW8EACio106W+JhTWO1w9ot70CFpWw8rdLK4gpwhJJ32EPPkIXa6vedajBYf3VVcf0Sayr7+4yzRmn6F+EiumpS9bJADRuESUI6je/qjRpeiXGzKw8d2IRStKDo9PVGleGz/ge+JIe/izqc+3TdDGcG9s4U4owIDAQAB',
  minimum_chrome_version: '148',
  ...untyped,
  // Its one worker would store private pages, and fetch their links with the ordinary profile's cookies.
  incognito: 'not_allowed',
  // Text recognition is WebAssembly, which the default policy forbids.
  content_security_policy: { extension_pages: "script-src 'self' 'wasm-unsafe-eval'; object-src 'self'" },
  icons,
  action: { default_title: 'Open Factpin', default_icon: icons },
  side_panel: { default_path: 'src/ui/panel.html' },
  background: { service_worker: 'src/background/service-worker.ts', type: 'module' },
  permissions: [
    'activeTab',
    'alarms',
    'offscreen',
    'scripting',
    'sidePanel',
    'storage',
    'unlimitedStorage',
    'webRequest',
  ],
  optional_host_permissions: ['http://*/*', 'https://*/*'],
  commands: {
    capture: { suggested_key: { default: 'Alt+Shift+Y' }, description: 'Capture this page' },
  },
});
