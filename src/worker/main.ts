// The editor's core runs on this thread, so that no large reply, log or driver holds up the extension host.
import { parentPort, workerData } from 'node:worker_threads';
import { config } from '@vscode/l10n';
import { createHost } from '../core/host.ts';
import type { Approver } from '../core/pipeline/approval.ts';
import { answerCalls, callOver } from './calls.ts';
import { createService } from './service.ts';

export interface WorkerData {
  translations: string | undefined;
}

const { translations } = workerData as WorkerData;
if (translations) config({ fsPath: translations });

const approver: Approver = async (request, signal) =>
  (await callOver(parentPort!, 'approve', request, { signal })) === true;
answerCalls(parentPort!, createService(createHost(approver)));
