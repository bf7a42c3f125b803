// A test-only extension that makes VS Code's API look to TxLens like another editor's, before TxLens starts.
// The file `editor` in the home folder names which, and Cursor's calls are written to `cursor.jsonl` beside it.
const { appendFileSync, existsSync, readFileSync } = require('node:fs');
const { createRequire } = require('node:module');
const { homedir } = require('node:os');
const { join } = require('node:path');
const vscode = require('vscode');

const record = (call) => appendFileSync(join(homedir(), 'cursor.jsonl'), `${JSON.stringify(call)}\n`);

exports.activate = () => {
  const choice = join(homedir(), 'editor');
  if (!existsSync(choice)) return;
  // Each extension has an API object of its own, found by the path that asks for it.
  const api = createRequire(join(vscode.extensions.getExtension('txlens.txlens').extensionPath, 'package.json'))(
    'vscode',
  );
  delete api.lm.registerMcpServerDefinitionProvider;
  delete api.McpStdioServerDefinition;
  if (readFileSync(choice, 'utf8') !== 'cursor') return;
  api.cursor = { mcp: { registerServer: record, unregisterServer: (name) => record({ unregistered: name }) } };
};
