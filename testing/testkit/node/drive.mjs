// Steers an official MCP client for McpClient.java: reads [method, arguments] lines, writes results.
import { createInterface } from "node:readline";

const [kind, showsForms, way, target, ...rest] = process.argv.slice(2);
const first = kind === "SDK_1";
const load = (old, current) => import(first ? `@modelcontextprotocol/sdk/${old}.js` : `@modelcontextprotocol/client${current}`);
const patience = { timeout: 480_000 };

const { Client } = await load("client/index", "");
const client = new Client(
  { name: "selvedge-tests", version: "1" },
  {
    capabilities: showsForms === "true" ? { elicitation: { form: {} } } : {},
    ...(kind === "CLIENT_2_MODERN" && { versionNegotiation: { mode: { pin: "2026-07-28" }, probe: { timeoutMs: patience.timeout } } }),
  },
);

let answer = { action: "cancel" };
let questions = [];
if (showsForms === "true") {
  const form = first ? (await load("types")).ElicitRequestSchema : "elicitation/create";
  client.setRequestHandler(form, (request) => (questions.push(request.params.message), answer));
}

await client.connect(
  way === "stdio"
    ? new (await load("client/stdio", "/stdio")).StdioClientTransport({ command: target, args: rest, env: process.env })
    : new (await load("client/streamableHttp", "")).StreamableHTTPClientTransport(new URL(target), {
        requestInit: { headers: { Authorization: `Bearer ${rest[0]}` } },
      }),
  patience,
);

const callTool = (name, args, options) =>
  client.callTool({ name, arguments: args }, ...(first ? [undefined] : []), { ...patience, ...options });

const own = {
  async call(name, args) {
    const progress = [];
    questions = [];
    const result = await callTool(name, args, { onprogress: (notice) => progress.push(notice) });
    return { ...result, progress, questions };
  },
  cancelAtFirstProgress(name, args) {
    const abort = new AbortController();
    return callTool(name, args, { signal: abort.signal, onprogress: () => abort.abort("enough") });
  },
  callTogether: (name, each) => Promise.all(each.map((args) => callTool(name, args))),
  answerWith: (reply) => (answer = reply),
  async extension(method, params) {
    return client.request({ method, params }, (await import("zod")).looseObject({}));
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const [method, args] = JSON.parse(line);
  let reply;
  try {
    reply = await (own[method] ? own[method](...args) : client[method](...args));
  } catch (error) {
    reply = { thrown: { code: error.code, message: error.message, data: error.data } };
  }
  console.log(JSON.stringify(reply ?? null));
}
await client.close();
