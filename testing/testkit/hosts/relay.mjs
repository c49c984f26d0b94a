// Runs inside the network namespace. Passes each HTTP request out as a line of JSON, and answers it
// with the next line that comes in. It is also the hosts' proxy, and refuses whatever asks for one.
import { createServer } from "node:http";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";

const waiting = [];
const server = createServer(async (request, response) => {
  const body = await text(request).catch(() => "");
  waiting.push(response);
  console.log(JSON.stringify({ target: request.url, body }));
});
server.on("connect", (request, socket) => {
  waiting.push(null);
  console.log(JSON.stringify({ target: request.url, body: "" }));
  socket.on("error", () => {}).end("HTTP/1.1 403 Forbidden\r\n\r\n");
});
server.listen(0, "127.0.0.1", () => console.log(server.address().port));

for await (const line of createInterface({ input: process.stdin })) {
  const { status, type, body } = JSON.parse(line);
  waiting.shift()?.writeHead(status, { "content-type": type }).end(body);
}
process.exit(0);
