// An MCP server on the official SDK that speaks only protocol 2026-07-28. With the argument `http` it
// listens on loopback, wants the bearer token in TOKEN, and prints its port.
import { createServer } from "node:http";
import { Readable } from "node:stream";
import { McpServer, createMcpHandler, fromJsonSchema, inputRequired } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

const harmless = { destructiveHint: false };
const say = (text) => ({ content: [{ type: "text", text: String(text) }] });
const counts = { waiting: 0, cancelled: 0 };

function build() {
  const server = new McpServer({ name: "modern", version: "2.0" }, { instructions: "Greet warmly." });
  const inputSchema = fromJsonSchema({ type: "object", properties: { who: { type: "string", "x-mcp-header": "Who" } } });
  server.registerTool("greet", { annotations: harmless, inputSchema }, ({ who }) => say(`Hello, ${who}`));
  server.registerTool("later", { annotations: harmless }, ({ mcpReq }) =>
    mcpReq.requestState() ? say(mcpReq.requestState()) : inputRequired({ requestState: "second round" }));
  server.registerTool("counts", { annotations: harmless }, () => say(JSON.stringify(counts)));
  server.registerTool("wait", { annotations: harmless }, ({ mcpReq }) => new Promise(() => {
    counts.waiting++;
    mcpReq.signal.addEventListener("abort", () => counts.cancelled++);
  }));
  return server;
}

if (process.argv[2] !== "http") {
  serveStdio(build, { legacy: "reject" });
} else {
  const handler = createMcpHandler(build, { legacy: "reject" });
  const listener = createServer(async (request, response) => {
    const { method, headers } = request;
    if (headers.authorization !== `Bearer ${process.env.TOKEN}`) return response.writeHead(401).end();
    const closing = new AbortController();
    response.on("close", () => response.writableEnded || closing.abort());
    const body = method === "POST" ? Buffer.concat(await request.toArray()) : undefined;
    const answer = await handler.fetch(new Request(`http://127.0.0.1${request.url}`, { method, headers, body, signal: closing.signal }));
    response.writeHead(answer.status, Object.fromEntries(answer.headers));
    answer.body ? Readable.fromWeb(answer.body).pipe(response) : response.end();
  });
  listener.listen(0, "127.0.0.1", () => console.log(listener.address().port));
  process.stdin.on("end", () => process.exit()).resume();
}
