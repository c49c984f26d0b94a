// The official OpenAI client against a proxy: node openai.mjs URL KEY. Prints what it got as JSON.
import OpenAI from "openai";

const [baseURL, apiKey] = process.argv.slice(2);
const client = new OpenAI({ baseURL, apiKey, maxRetries: 0 });
const failure = error => ({ status: error.status, message: error.message });
const model = "anthropic/claude-sonnet-4-6";
const tools = [{ type: "function", function: { name: "weather", parameters: { type: "object", properties: { city: { type: "string" } } } } }];
const messages = [{ role: "system", content: "Be brief." }, { role: "user", content: [{ type: "text", text: "Weather?" }] }];
const got = {};

got.models = (await client.models.list()).data.map(each => each.id);
got.called = await client.chat.completions.stream({ model, messages, tools, stream_options: { include_usage: true } }).finalChatCompletion();
const { message } = got.called.choices[0];
messages.push(message, { role: "tool", tool_call_id: message.tool_calls[0].id, content: "Rain" });
got.answered = await client.chat.completions.create({ model, messages, tools });
got.cut = await client.chat.completions.stream({ model, messages }).finalChatCompletion().catch(failure);
got.empty = await client.chat.completions.create({ model, messages: [] }).catch(failure);
got.stranger = await new OpenAI({ baseURL, apiKey: "wrong", maxRetries: 0 }).models.list().catch(failure);
console.log(JSON.stringify(got));
