/** Carries calls to the server, with the token that lets this tab in. */

import type { Refusal } from "./types";

const TOKEN = "chinwag-token";

/** A call that was not carried out. Its message is written for the writer. */
export class ApiError extends Error {
  constructor(
    readonly kind: Refusal["kind"] | "offline",
    message: string,
    readonly remedy: Refusal["remedy"] = null,
  ) {
    super(message);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

async function post(name: string, body: unknown, key: string, signal?: AbortSignal) {
  const response = await fetch(`/api/${name}`, {
    method: "POST",
    headers: { authorization: `Bearer ${key}`, "content-type": "application/json" },
    body: JSON.stringify(body),
    signal: signal ?? null,
  }).catch(() => {
    throw new ApiError("offline", "The editor has stopped. Run `chinwag edit` again.");
  });
  if (response.ok) return response;
  const refusal: Refusal = await response.json();
  throw new ApiError(refusal.kind, refusal.message, refusal.remedy);
}

/** Takes the token, or a ticket for it, out of the address, so that history keeps neither. */
async function enter(): Promise<string> {
  const given = new URLSearchParams(location.hash.slice(1));
  const [token, ticket] = [given.get("token"), given.get("ticket")];
  if (token || ticket) history.replaceState(history.state, "", location.pathname + location.search);
  if (token) sessionStorage.setItem(TOKEN, token);
  if (ticket) sessionStorage.setItem(TOKEN, await (await post("enter", {}, ticket)).json());
  return sessionStorage.getItem(TOKEN) ?? "";
}

const entered = enter();

let rejoining = false;

/** Whether the page is reloading of its own accord, to reach a server that was started again. */
export const isRejoining = (): boolean => rejoining;

function rejoin(): void {
  rejoining = true;
  location.reload();
}

/** Lets in the tabs that an earlier server left on the same project, and is let in by later ones. */
export async function shareToken(project: string): Promise<void> {
  const own = await entered;
  const tabs = new BroadcastChannel(`${TOKEN} ${project}`);
  tabs.postMessage(own);
  tabs.onmessage = ({ data }) => {
    if (data === own) return;
    sessionStorage.setItem(TOKEN, data);
    rejoin();
  };
}

// Pasting the address into a tab that is already here changes only the fragment.
addEventListener("hashchange", () => {
  if (location.hash.startsWith("#token=")) rejoin();
});

export async function request(name: string, body: unknown = {}, signal?: AbortSignal) {
  return post(name, body, await entered, signal);
}

export async function call<T>(name: string, body: unknown = {}, signal?: AbortSignal): Promise<T> {
  return (await request(name, body, signal)).json();
}
