// The baseline for start-up: the least that a server on the official TypeScript SDK can be.
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";

const server = new McpServer({ name: "minimal", version: "1" });
server.registerTool("hello", { description: "Says hello." }, () => ({ content: [{ type: "text", text: "Hello" }] }));
await server.connect(new StdioServerTransport());
