// An MCP server on the official SDK, for Selvedge's client to use. With the argument `http` it
// listens on loopback, wants the bearer token in TOKEN, and prints its port.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { z } from "zod";

const harmless = { destructiveHint: false };
const say = (text) => ({ content: [{ type: "text", text: String(text) }] });
const sessions = new Map();
const counts = { waiting: 0, cancelled: 0, wiped: 0 };

function build() {
  const server = new McpServer({ name: "sample", version: "1.2" }, { instructions: "Count carefully." });
  server.registerTool("add", { annotations: harmless, description: "Adds two numbers.", inputSchema: { a: z.number(), b: z.number() } },
    ({ a, b }) => ({ ...say(a + b), structuredContent: { sum: a + b } }));
  server.registerTool("surroundings", { annotations: harmless, description: "Says where it runs." },
    () => say(JSON.stringify({ env: process.env, cwd: process.cwd() })));
  server.registerTool("wipe", {}, () => say(++counts.wiped));
  server.registerTool("picture", { annotations: harmless }, () => ({ content: [{ type: "image", mimeType: "image/png", data: "AAAA" }] }));
  server.registerTool("counts", { annotations: harmless }, () => say(JSON.stringify(counts)));
  server.registerTool("wait", { annotations: harmless }, ({ signal }) => new Promise(() => {
    counts.waiting++;
    signal.addEventListener("abort", () => counts.cancelled++);
  }));
  server.registerTool("spawn", { annotations: harmless }, () => say(spawn("sleep", ["600"], { stdio: "ignore" }).pid));
  server.registerTool("crash", { annotations: harmless }, () => {
    console.error(`out of ink, with ${process.env.INK_TOKEN}`);
    process.exit(3);
  });
  server.registerTool("forget", { annotations: harmless }, () => (sessions.clear(), say("forgotten")));
  return server;
}

if (process.argv[2] !== "http") {
  const { StdioServerTransport } = await import("@modelcontextprotocol/sdk/server/stdio.js");
  console.log("A banner, as many servers print one");
  await build().connect(new StdioServerTransport());
} else {
  const { StreamableHTTPServerTransport } = await import("@modelcontextprotocol/sdk/server/streamableHttp.js");
  const { SSEServerTransport } = await import("@modelcontextprotocol/sdk/server/sse.js");
  const listener = createServer(async (request, response) => {
    const url = new URL(request.url, "http://127.0.0.1");
    if (url.pathname === "/token") {
      const known = request.headers.authorization === `Basic ${btoa("robot:wind-me-up")}`;
      return response.writeHead(known ? 200 : 401).end(JSON.stringify(known ? { access_token: process.env.TOKEN } : { error: "invalid_client" }));
    }
    if (request.headers.authorization !== `Bearer ${process.env.TOKEN}`) return response.writeHead(401).end();
    if (url.pathname === "/sse") {
      const transport = new SSEServerTransport("/messages", response);
      sessions.set(transport.sessionId, transport);
      return build().connect(transport);
    }
    if (url.pathname === "/messages") return sessions.get(url.searchParams.get("sessionId")).handlePostMessage(request, response);
    if (url.pathname !== "/mcp") return response.writeHead(404).end();
    const id = request.headers["mcp-session-id"];
    if (id) return sessions.has(id) ? sessions.get(id).handleRequest(request, response) : response.writeHead(404).end();
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: randomUUID, onsessioninitialized: (made) => sessions.set(made, transport) });
    await build().connect(transport);
    await transport.handleRequest(request, response);
  });
  listener.listen(0, "127.0.0.1", () => console.log(listener.address().port));
  process.stdin.on("end", () => process.exit()).resume();
}
