export interface PairedApp {
  appVersion: 1;
  id: string;
  name: string;
  port: number;
  secret: string;
  /** Host permission patterns. The extension must have been granted them as well. */
  sites: string[];
  /** False after the user has cut it off. */
  enabled: boolean;
  /** It ends with the browser, and never reaches the disk. */
  temporary?: boolean;
  /** ISO 8601. Absent until it has proved the secret. */
  lastConnectedAt?: string;
}
