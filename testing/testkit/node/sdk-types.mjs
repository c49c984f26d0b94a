// Checks request bodies against the types in their providers' own SDKs, with TypeScript's compiler.
// It reads a list of {sdk, body}, and fails with the compiler's words for each body that is no such request.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

const header = `
import type OpenAI from "openai";
import type Anthropic from "@anthropic-ai/sdk";
import type * as Google from "@google/genai";
import type { ChatCompletionStreamRequest$Outbound } from "@mistralai/mistralai/models/components/chatcompletionstreamrequest.js";
import type { ChatRequest$Outbound } from "@openrouter/sdk/models/chatrequest.js";

// Google's SDK has enums where the wire has their strings, and no type for the whole body.
type Wire<T> = T extends string ? \`\${T}\` : T extends object ? { [K in keyof T]: Wire<T[K]> } : T;
type Requests = {
  chat: OpenAI.ChatCompletionCreateParamsStreaming;
  responses: OpenAI.Responses.ResponseCreateParamsStreaming;
  anthropic: Anthropic.MessageCreateParamsStreaming;
  mistral: ChatCompletionStreamRequest$Outbound;
  openrouter: ChatRequest$Outbound;
  gemini: Wire<{
    contents: Google.Content[];
    systemInstruction?: Google.Content;
    tools?: Google.Tool[];
    toolConfig?: Google.ToolConfig;
    generationConfig?: Google.GenerationConfig;
  }>;
};
`;

const modules = path.join(path.dirname(new URL(import.meta.url).pathname), "node_modules");
const folder = fs.mkdtempSync(path.join(modules, ".requests-"));
try {
  const requests = JSON.parse(Buffer.concat(await process.stdin.toArray()));
  const declarations = requests.map(
    ({ sdk, body }, i) => `export const request${i}: Requests["${sdk}"] = ${JSON.stringify(body, null, 1)};`);
  fs.writeFileSync(path.join(folder, "requests.mts"), header + declarations.join("\n"));
  const options = ["--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext", "--target", "esnext"];
  const compiler = [path.join(modules, "typescript/bin/tsc"), ...options, "requests.mts"];
  process.exitCode = spawnSync(process.execPath, compiler, { cwd: folder, stdio: "inherit" }).status ?? 1;
} finally {
  fs.rmSync(folder, { recursive: true });
}
