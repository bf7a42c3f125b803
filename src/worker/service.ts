import { fromEditorSettings, type EditorSettings } from '../core/config/editor-settings.ts';
import type { Host } from '../core/pipeline/execute.ts';
import { incidentCalls } from './incidents.ts';
import { javaCalls } from './java.ts';
import { invokeCalls } from './invoke.ts';
import { loginCalls } from './login.ts';
import { mcpCalls } from './mcp.ts';
import { setupCalls } from './setup.ts';
import { toolCalls } from './tools.ts';

/** All that the extension can ask of its core. What goes in and out must survive a structured clone. */
export const createService = (host: Host) => ({
  configure: (settings: EditorSettings) => host.configuration.setEditorSettings(fromEditorSettings(settings)),
  ...toolCalls(host),
  ...incidentCalls(host),
  ...javaCalls(),
  ...invokeCalls(host),
  ...loginCalls(host),
  ...mcpCalls(host),
  ...setupCalls(host),
});

export type Service = ReturnType<typeof createService>;
