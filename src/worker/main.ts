// The editor's core runs on this thread, so that no large reply, log or driver holds up the extension host.
import { readFileSync } from 'node:fs';
import { parentPort, workerData } from 'node:worker_threads';
import { createHost } from '../core/host.ts';
import type { Approver } from '../core/pipeline/approval.ts';
import { answerCalls, callOver } from './calls.ts';
import { createService } from './service.ts';
import { speakWith } from './wording.ts';

export interface WorkerData {
  translations: string | undefined;
}

const { translations } = workerData as WorkerData;
speakWith(translations ? (JSON.parse(readFileSync(translations, 'utf8')) as Record<string, string>) : {});

const approver: Approver = async (request, signal) =>
  (await callOver(parentPort!, 'approve', request, { signal })) === true;
answerCalls(parentPort!, createService(createHost(approver)));
