// An editor on the official ACP SDK. It starts the agent named by its arguments, goes through a
// session, and prints all that it saw as JSON.
import * as acp from "@agentclientprotocol/sdk";
import { spawn } from "node:child_process";
import { Readable, Writable } from "node:stream";

const agent = spawn(process.argv[2], process.argv.slice(3), { stdio: ["pipe", "pipe", "inherit"] });
const seen = { updates: [], permissions: [] };
const decisions = ["allow_once", "reject_once"];
let onText = () => {};

await acp.client({ name: "editor" })
  .onNotification("session/update", ({ params }) => {
    seen.updates.push(params.update);
    if (params.update.sessionUpdate === "agent_message_chunk") onText();
  })
  .onRequest("session/request_permission", ({ params }) => {
    seen.permissions.push(params.toolCall);
    const kind = decisions.shift();
    return { outcome: { outcome: "selected", optionId: params.options.find(option => option.kind === kind).optionId } };
  })
  .connectWith(acp.ndJsonStream(Writable.toWeb(agent.stdin), Readable.toWeb(agent.stdout)), async connection => {
    const place = { cwd: process.cwd(), mcpServers: [] };
    seen.agent = await connection.request("initialize", { protocolVersion: 1, clientCapabilities: {} });
    const { sessionId } = await connection.request("session/new", place);
    const prompt = text => connection.request("session/prompt", { sessionId, prompt: [{ type: "text", text }] });
    seen.worked = await prompt("do the work");
    onText = () => connection.notify("session/cancel", { sessionId });
    seen.cancelled = await prompt("talk for ever");
    onText = () => {};
    seen.listed = await connection.request("session/list", {});
    await connection.request("session/close", { sessionId });
    seen.closed = await prompt("anyone there?").catch(error => error.code);
    const before = seen.updates.length;
    await connection.request("session/load", { sessionId, ...place });
    seen.replayed = seen.updates.slice(before);
  });
agent.stdin.end();
console.log(JSON.stringify(seen));
