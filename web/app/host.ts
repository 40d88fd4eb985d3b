// The chat that shows the viewer: JSON-RPC by postMessage, as the MCP Apps extension has it.

const PROTOCOL = "2026-01-26";

export interface Context {
  theme?: "light" | "dark";
  styles?: { variables?: Record<string, string | undefined> };
  displayMode?: string;
  availableDisplayModes?: string[];
  containerDimensions?: { height?: number; maxHeight?: number };
}

interface Message {
  jsonrpc?: string;
  id?: number | string;
  method?: string;
  params?: unknown;
  result?: unknown;
  error?: { message: string };
}

interface ToolResult {
  isError?: boolean;
  content?: { text?: string }[];
  structuredContent?: unknown;
}

export interface Hearing {
  /** What has changed of it. */
  context(context: Context): void;
  /** The arguments of the call that opened the viewer. */
  input(arguments_: { bodyIds?: unknown }): void;
  /** That call has ended. */
  result(): void;
  closing(): Promise<unknown>;
}

const waiting = new Map<Message["id"], (reply: Message) => void>();
let [lastId, takesContext] = [0, false];

function post(message: Message): void {
  // A sandboxed page is not told its parent's origin.
  parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
}

export function notify(method: string, params: object = {}): void {
  post({ method, params });
}

export async function request<T>(method: string, params: object): Promise<T> {
  const id = ++lastId;
  const reply = new Promise<Message>((resolve) => waiting.set(id, resolve));
  post({ id, method, params });
  const { result, error } = await reply.finally(() => waiting.delete(id));
  if (error) throw new Error(error.message);
  return result as T;
}

/** One of the server's tools. */
export async function call<T>(name: string, arguments_: object = {}): Promise<T> {
  const result = await request<ToolResult>("tools/call", { name, arguments: arguments_ });
  if (result.isError) throw new Error(result.content?.[0]?.text);
  return result.structuredContent as T;
}

/** What the model is to know at its next turn, in place of what it was told before. */
export function tell(text: string): void {
  // The model can still ask get_selection, so a refusal loses nothing.
  if (takesContext) request("ui/update-model-context", { content: [{ type: "text", text }] }).catch(() => undefined);
}

export async function connect(hearing: Hearing): Promise<void> {
  addEventListener("message", ({ source, data }: MessageEvent<Message | null>) => {
    if (source !== parent || data?.jsonrpc !== "2.0") return;
    const { id, method, params } = data;
    if (method === undefined) waiting.get(id)?.(data);
    else if (method === "ui/notifications/host-context-changed") hearing.context(params as Context);
    else if (method === "ui/notifications/tool-input")
      hearing.input((params as { arguments?: object }).arguments ?? {});
    else if (method === "ui/notifications/tool-result") hearing.result();
    else if (method === "ui/resource-teardown") void hearing.closing().finally(() => post({ id, result: {} }));
    else if (method === "ping") post({ id, result: {} });
    else if (id !== undefined) post({ id, error: Object.assign({ code: -32601 }, { message: "Method not found" }) });
  });
  const { hostContext, hostCapabilities } = await request<{
    hostContext?: Context;
    hostCapabilities?: { updateModelContext?: object };
  }>("ui/initialize", {
    protocolVersion: PROTOCOL,
    appInfo: { name: "occtmcp viewer", version: "1" },
    appCapabilities: { availableDisplayModes: ["inline", "fullscreen"] },
  });
  takesContext = hostCapabilities?.updateModelContext !== undefined;
  hearing.context(hostContext ?? {});
  notify("ui/notifications/initialized");
}
