// A test-only extension. It runs a test's functions in the extension host, so the product needs no test hooks.
const { connect } = require('node:net');
const { createInterface } = require('node:readline');
const { runInThisContext } = require('node:vm');
const vscode = require('vscode');

exports.activate = () => {
  const socket = connect(process.env.PROBE_SOCKET);
  async function answer({ id, source, args }) {
    const reply = (fields) => socket.write(`${JSON.stringify({ id, ...fields })}\n`);
    try {
      reply({ value: await runInThisContext(`(${source})`)(vscode, ...args) });
    } catch (error) {
      reply({ error: String(error) });
    }
  }
  createInterface({ input: socket }).on('line', (line) => void answer(JSON.parse(line)));
};
