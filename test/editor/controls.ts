// What a test can do with one window.
import { EventEmitter, once } from 'node:events';
import type { Socket } from 'node:net';
import { createInterface } from 'node:readline';
import type { Page } from 'playwright-core';
import type * as VsCode from 'vscode';

/** Gives a function that runs `action(vscode, ...args)` in the extension host. The action cannot close over anything. */
function evaluator(socket: Socket) {
  const replies = new EventEmitter();
  createInterface({ input: socket })
    .on('error', () => {})
    .on('line', (line) => {
      const reply = JSON.parse(line);
      replies.emit(reply.id, reply);
    });
  let count = 0;
  return async <Args extends unknown[], Result>(
    action: (vscode: typeof VsCode, ...args: Args) => Result,
    ...args: Args
  ) => {
    const id = String(++count);
    socket.write(`${JSON.stringify({ id, source: String(action), args })}\n`);
    const [{ value, error }] = await once(replies, id);
    if (error) throw new Error(error);
    return value as Awaited<Result>;
  };
}

export function controls(page: Page, probe: Socket) {
  const evaluate = evaluator(probe);
  const view = (title: string) => page.locator('.pane', { has: page.getByRole('heading', { name: title }) });
  const row = (title: string, name: string | RegExp) => view(title).getByRole('treeitem', { name });
  const picker = page.locator('.quick-input-widget');
  const menu = page.locator('.monaco-menu');
  return {
    page,
    evaluate,
    /** The one in view. */
    webview: page
      .locator('iframe.webview.ready')
      .filter({ visible: true })
      .contentFrame()
      .frameLocator('#active-frame'),
    view,
    row,
    expand: (title: string, name: string | RegExp) => row(title, name).locator('.monaco-tl-twistie').click(),
    picker,
    pick: (name: string | RegExp) => picker.getByRole('option', { name }).click(),
    notice: (words: string | RegExp) => page.locator('.notifications-toasts').getByText(words),
    openSidebar: () => page.getByRole('tab', { name: /^TxLens( -|$)/ }).click(),

    /** Starts a command, and does not wait for what it asks. */
    start: (command: string, ...args: unknown[]) =>
      evaluate((vscode, ...given) => void vscode.commands.executeCommand(...given), command, ...args),
    run: (command: string, ...args: unknown[]) =>
      evaluate((vscode, ...given) => vscode.commands.executeCommand(...given).then(() => {}), command, ...args),

    /** Answers the input box whose prompt has these words. */
    async type(prompt: string | RegExp, text: string): Promise<void> {
      await picker.getByText(prompt).filter({ visible: true }).first().waitFor();
      await picker.locator('.quick-input-box input').fill(text);
      await page.keyboard.press('Enter');
    },

    async menuOf(title: string, name: string | RegExp): Promise<string[]> {
      await row(title, name).first().click({ button: 'right' });
      await menu.getByRole('menuitem').first().waitFor();
      return menu.getByRole('menuitem').allInnerTexts();
    },

    /** The menu ignores a click that comes at once, and takes the keyboard. */
    async choose(label: string): Promise<void> {
      await menu.getByRole('menuitem', { name: label }).first().hover();
      await page.keyboard.press('Enter');
    },

    setSetting: (key: string, value: unknown) =>
      evaluate((vscode, ...[name, given]) => vscode.workspace.getConfiguration().update(name, given, true), key, value),

    async useTheme(name: string): Promise<void> {
      const id = name.endsWith('Modern') ? name : `Default ${name}`;
      await evaluate(
        (vscode, given) => vscode.workspace.getConfiguration().update('workbench.colorTheme', given, true),
        id,
      );
      const kind =
        name === 'Light Modern'
          ? 'vs'
          : name === 'Dark Modern'
            ? 'vs-dark'
            : name.endsWith('Light')
              ? 'hc-light'
              : 'hc-black';
      await page.locator(`.monaco-workbench.${kind}`).waitFor();
      // Webviews get the colours in a message of their own.
      await page.waitForTimeout(500);
    },

    /** The tools that VS Code's own MCP client has from TxLens. */
    mcpTools: () =>
      evaluate(async (vscode) => {
        await vscode.commands.executeCommand('workbench.mcp.startServer', 'txlens.txlens/TxLens', {
          waitForLiveTools: true,
        });
        return vscode.lm.tools.flatMap(({ name }) => (name.startsWith('mcp_txlens_') ? name.slice(11) : []));
      }),

    cancelTool: () => evaluate(() => (globalThis as { running?: { cancel(): void } }).running?.cancel()),

    /** Calls a tool as an agent does. For one that is not read-only, VS Code first asks its own question. */
    async callTool(tool: string, input: object = {}, { confirm = false } = {}): Promise<string> {
      const reply = evaluate(
        async (vscode, name, given) => {
          const { token } = Object.assign(globalThis, { running: new vscode.CancellationTokenSource() }).running;
          const { content } = await vscode.lm.invokeTool(name, { input: given, toolInvocationToken: undefined }, token);
          return content.map((part) => (part as { value: string }).value).join('');
        },
        `mcp_txlens_${tool}`,
        input,
      );
      if (confirm) await page.getByRole('dialog').getByRole('button', { name: 'Yes' }).click();
      return reply;
    },
  };
}
