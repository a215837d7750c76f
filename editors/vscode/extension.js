// Starts `shapelint server`, which does all the work.

const fs = require("node:fs");
const path = require("node:path");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const IN_VENV = process.platform === "win32" ? ".venv/Scripts/shapelint.exe" : ".venv/bin/shapelint";
// The server asks for notebooks itself, since it needs their cells together.
const DOCUMENTS = [
  ...["python", "yaml", "json", "toml"].map((language) => ({ scheme: "file", language })),
  ...["python", "yaml"].map((language) => ({ scheme: "untitled", language })),
  { notebook: "*", language: "python" },
];

let client;
let log;
let restarting = Promise.resolve();

function findProgram(settings, root) {
  const own = root && path.join(root, IN_VENV);
  return settings.get("path") || (own && fs.existsSync(own) ? own : "shapelint");
}

async function start() {
  const settings = vscode.workspace.getConfiguration("shapelint");
  const root = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath;
  const command = findProgram(settings, root);
  client = new LanguageClient(
    "shapelint",
    { command, args: ["server"], options: { cwd: root } },
    {
      documentSelector: DOCUMENTS,
      initializationOptions: { pythonPath: settings.get("pythonPath") },
      outputChannel: log,
    },
  );
  try {
    await client.start();
  } catch {
    vscode.window.showErrorMessage(`${command} did not start. Install it, or set shapelint.path.`);
  }
}

async function stop() {
  if (client?.isRunning()) await client.stop();
}

function restart() {
  restarting = restarting.then(stop).then(start, start);
  return restarting;
}

function activate(context) {
  log = vscode.window.createOutputChannel("shapelint");
  context.subscriptions.push(
    log,
    vscode.commands.registerCommand("shapelint.restart", restart),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration("shapelint")) restart();
    }),
  );
  return restart();
}

module.exports = { activate, deactivate: stop };
