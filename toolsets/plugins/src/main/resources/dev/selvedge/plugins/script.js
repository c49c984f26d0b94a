// Runs before a script plugin, and gives it log, get_env and emit_message. The script can reach all
// that is here, so every rule is kept on the other side of `send`.
const HOOKS = [
  "pre_tool_call", "post_tool_call", "pre_llm_call", "post_llm_call", "pre_api_request",
  "post_api_request", "on_session_start", "on_session_end", "on_session_finalize", "on_session_reset",
];
const send = (method, params) => JSON.parse(selvedgeHost.send(JSON.stringify({ method, params })));
let toolCall, runHook;

globalThis.log = (level, message) => void send("host:log", { level: String(level), message: String(message ?? "") });
globalThis.get_env = (name) => send("host:secret_get", { name: String(name) }).result?.value ?? "";
globalThis.emit_message = (content) => "result" in send("host:inject_message", { role: "assistant", content: String(content) });

function parsed(value) {
  try {
    return typeof value === "string" ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}

const methods = {
  "initialize"() {
    if (!toolCall) throw "The script defines no function tool_call(name, argsJson).";
    return { offers: { hooks: runHook ? HOOKS : [] } };
  },
  "tools/list": () => [],
  async "tools/call"(params) {
    const value = await toolCall(params.name, params.arguments);
    return { content: [{ type: "text", text: typeof value === "string" ? value : JSON.stringify(value ?? null) }] };
  },
  async "hooks/run"(params) {
    return { results: [parsed(await runHook(params.hook_name, params.kwargs)) ?? null] };
  },
};

globalThis.selvedge = {
  adopt(tool, hook) {
    toolCall = tool;
    runHook = hook;
  },
  async serve() {
    const { method, params } = send("take").result;
    try {
      send("reply", { result: await methods[method](params) });
    } catch (error) {
      // QuickJS throws null when it cannot even make the error.
      send("reply", { error: error === null ? "out of memory" : String(error) });
    }
  },
};
