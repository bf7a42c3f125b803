import { fromEditorSettings, type EditorSettings } from '../core/config/editor-settings.ts';
import { LiveConfiguration } from '../core/config/live-configuration.ts';
import { checkConnections } from '../core/operations/check-connections.ts';
import type { Host } from '../core/pipeline/execute.ts';
import type { WorkspaceFile } from '../core/setup/suggestions.ts';
import type { Caller } from './calls.ts';
import { perform, orThrow, type Progress } from './tools.ts';

async function check(host: Host, env: string | undefined, caller: Caller<Progress>) {
  const outcome = orThrow(await perform(host, checkConnections, { env }, caller));
  return { ...outcome.value, report: outcome.text('person') };
}

export const setupCalls = (host: Host) => ({
  checkConnections: (env: string, caller: Caller<Progress>) => check(host, env, caller),
  trySettings: (settings: EditorSettings, caller: Caller<Progress>) =>
    check({ ...host, configuration: LiveConfiguration.of(fromEditorSettings(settings)) }, undefined, caller),
  suggestAddresses: async (files: WorkspaceFile[]) => (await import('../core/setup/suggestions.ts')).suggestFrom(files),
  async exportSettings({ settings, withPasswords }: { settings: EditorSettings; withPasswords: boolean }) {
    const { exportSettings } = await import('../core/config/export.ts');
    return exportSettings(fromEditorSettings(settings), host.configuration.current().file, withPasswords);
  },
  forgetAdminLogin: async (env: string) => (await import('../core/dubbo/admin/saved-login.ts')).forgetLogin(env),
});
