// Runs `chinwag lsp`, and again whenever its settings change.

import { type ExtensionContext, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;
let started: Promise<void> = Promise.resolve();

export function activate(context: ExtensionContext): void {
  const restart = (): void => {
    started = started.then(start);
  };
  context.subscriptions.push(
    workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("chinwag")) restart();
    }),
    workspace.onDidGrantWorkspaceTrust(restart),
  );
  restart();
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) await client.dispose();
  client = undefined;
}

async function start(): Promise<void> {
  const settings = workspace.getConfiguration("chinwag");
  const command = settings.get<string>("command") || "chinwag";
  const game = settings.get<string>("game");
  try {
    await deactivate();
    client = new LanguageClient(
      "chinwag",
      "Chinwag",
      { command, args: game ? ["lsp", `--game=${game}`] : ["lsp"] },
      { documentSelector: [{ scheme: "file", language: "chinwag" }] },
    );
    await client.start();
  } catch {
    void window.showErrorMessage(
      `"${command} lsp" did not start. Install Chinwag, or set chinwag.command to its path.`,
    );
  }
}
