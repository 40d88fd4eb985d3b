// Serves pages on the loopback address, and opens them in headless Chromium.

import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { basename, extname, join } from "node:path";
import { chromium } from "playwright-core";

export const ROOT = join(import.meta.dirname, "../..");
export const PROGRAM = process.env.OCCTMCP ?? join(ROOT, "target/release/occtmcp");
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm" };

/** `find` gives the contents and the headers for a name. Gives the page, the addresses that it has asked for, and a function that closes it all. */
export async function serve(find, options = {}) {
  const server = createServer(async (request, response) => {
    const [body, headers] = await find(basename(request.url) || "index.html").catch(() => []);
    response.writeHead(body ? 200 : 404, headers).end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    args: ["--enable-unsafe-swiftshader", "--use-angle=swiftshader"],
  });
  const [page, requests] = [await browser.newPage({ viewport: { width: 1280, height: 800 }, ...options }), []];
  page.setDefaultTimeout(60_000);
  page.on("request", (request) => requests.push(request.url()));
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
  return { page, requests, close: () => browser.close().finally(() => server.close()) };
}

/** The same, of web/dist. */
export function openPage(options) {
  return serve(
    async (name) => [
      await readFile(join(ROOT, "web/dist", name)),
      { "content-type": TYPES[extname(name)] ?? "text/plain" },
    ],
    options,
  );
}
