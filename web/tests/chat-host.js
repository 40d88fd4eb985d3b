// A chat client's side of an MCP App, on the official host library. It runs in the browser.

import { AppBridge, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge";

globalThis.told = [];
globalThis.openApp = async (input, result) => {
  const frame = Object.assign(document.createElement("iframe"), { sandbox: "allow-scripts", width: 720, height: 200 });
  document.body.append(frame);
  const capabilities = { serverTools: {}, updateModelContext: { text: {} } };
  const bridge = new AppBridge(null, { name: "test", version: "1" }, capabilities, { hostContext: { theme: "light" } });
  bridge.oncalltool = (call) => globalThis.callTool(call);
  bridge.onsizechange = ({ height }) => (frame.height = height);
  bridge.onupdatemodelcontext = async ({ content }) => (globalThis.told.push(content[0].text), {});
  bridge.oninitialized = () => bridge.sendToolInput({ arguments: input }).then(() => bridge.sendToolResult(result));
  await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
  frame.src = "/viewer";
  globalThis.bridge = bridge;
};
