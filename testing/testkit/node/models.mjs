// Stands in for hosted models. aimock speaks each provider's dialect; this front gives every test a
// script of its own under /N/, and keeps the requests exactly as they were sent.
import http from "node:http";
import { LLMock } from "@copilotkit/aimock";

const mock = new LLMock({ host: "127.0.0.1", port: 0, chunkSize: 7 });
const upstream = new URL(await mock.start());
const scripts = new Map();
let made = 0;

const front = http.createServer(async (request, response) => {
  const body = Buffer.concat(await request.toArray());
  const [, name, path] = request.url.match(/^\/([^/]+)(.*)/);
  if (!scripts.has(name)) scripts.set(name, { replies: [], requests: [], documents: {} });
  const script = scripts.get(name);
  if (path === "/requests") return response.end(JSON.stringify(script.requests));
  if (path === "/documents") return response.end(void Object.assign(script.documents, JSON.parse(body)));
  if (request.method === "GET") {
    const document = script.documents[path.split("?")[0]];
    return response.writeHead(document ? 200 : 404).end(document ?? "{}");
  }
  if (path === "/replies") {
    for (const { when = "", events, ...fixture } of JSON.parse(body)) {
      const context = `reply-${made++}`;
      if (!events) mock.addFixture({ match: { context }, ...fixture });
      script.replies.push({ when, context, events });
    }
    return response.end();
  }
  script.requests.push({ path, headers: request.headers, body: JSON.parse(body) });
  const next = script.replies.findIndex(reply => body.includes(reply.when));
  if (next < 0) return response.writeHead(400).end('{"error":{"message":"The script has no reply left."}}');
  const [{ context, events }] = script.replies.splice(next, 1);
  if (events) {
    response.writeHead(200, { "content-type": "text/event-stream" });
    return response.end(events.map(event => `data: ${event}\n\n`).join(""));
  }
  const headers = { ...request.headers, "x-aimock-context": context };
  http.request({ host: upstream.hostname, port: upstream.port, method: "POST", path, headers }, answer => {
    response.writeHead(answer.statusCode, answer.headers);
    answer.on("error", () => response.destroy()).pipe(response);
  }).on("error", () => response.destroy()).end(body);
});
front.listen(0, "127.0.0.1", () => console.log(front.address().port));
process.stdin.on("end", () => process.exit()).resume();
