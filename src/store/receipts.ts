// What became of each command, so that sending it again never acts again.
import type { CommandResult } from '../protocol/command.ts';
import type { Result } from '../model/result.ts';
import { deleteValue, read, under, write, type Transaction } from './database.ts';

export interface Receipt {
  receiptVersion: 1;
  /** Tells a resend from another command under the same id. */
  fingerprint: string;
  /** Absent from just before the first action until the command has ended. */
  result?: Result<CommandResult>;
  storedAt: number;
}

export function receiptIn(transaction: Transaction, commandId: string): Promise<Receipt | undefined> {
  return transaction.get(['receipt', commandId]);
}

export function readReceipt(commandId: string): Promise<Receipt | undefined> {
  return read((transaction) => receiptIn(transaction, commandId));
}

/** For a transaction that has seen that the command has no result yet. */
export function replaceReceipt(
  transaction: Transaction,
  commandId: string,
  fingerprint: string,
  result?: Result<CommandResult>,
): void {
  const receipt: Receipt = { receiptVersion: 1, fingerprint, result, storedAt: Date.now() };
  transaction.put(['receipt', commandId], receipt);
}

/** The first result stands: returns it if there is one already. */
export async function putReceipt(
  transaction: Transaction,
  commandId: string,
  fingerprint: string,
  result?: Result<CommandResult>,
): Promise<Result<CommandResult> | undefined> {
  const known = await receiptIn(transaction, commandId);
  if (known?.result) return known.result;
  replaceReceipt(transaction, commandId, fingerprint, result);
  return result;
}

export function deleteReceipt(commandId: string): Promise<void> {
  return deleteValue(['receipt', commandId]);
}

export function sweepReceipts(time: number): Promise<void> {
  return write(async (transaction) => {
    const range = under('receipt');
    const [keys, receipts] = await Promise.all([transaction.keys(range), transaction.values<Receipt>(range)]);
    for (const [index, key] of keys.entries()) if (receipts[index]!.storedAt < time) transaction.delete(key);
  });
}
