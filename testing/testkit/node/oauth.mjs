// Signs in with an official client's OAuth flow, filling in the consent page as a user would.
// Takes the kind of client, the MCP address and a key; prints what happened as JSON.
const [kind, url, key] = process.argv.slice(2);
const load = (old) => import(kind === "SDK_1" ? `@modelcontextprotocol/sdk/client/${old}.js` : "@modelcontextprotocol/client");
const { Client } = await load("index");
const { StreamableHTTPClientTransport } = await load("streamableHttp");

const redirectUrl = "http://127.0.0.1/callback"; // Only ever read from a Location header.
const kept = {};
const provider = {
  redirectUrl,
  clientMetadata: { client_name: "Test host", redirect_uris: [redirectUrl], grant_types: ["authorization_code", "refresh_token"] },
  state: () => "a b&c",
  clientInformation: () => kept.client,
  saveClientInformation: (client) => (kept.client = client),
  tokens: () => kept.tokens,
  saveTokens: (tokens) => (kept.tokens = tokens),
  codeVerifier: () => kept.verifier,
  saveCodeVerifier: (verifier) => (kept.verifier = verifier),
  discoveryState: () => kept.discovery,
  saveDiscoveryState: (state) => (kept.discovery = state),
  async redirectToAuthorization(page) {
    const html = await (await fetch(page)).text();
    const form = new URLSearchParams({ key });
    for (const [, name, value] of html.matchAll(/type="hidden" name="(\w+)" value="([^"]*)"/g)) form.set(name, value.replaceAll("&amp;", "&"));
    const answer = await fetch(new URL(page.pathname, page), { method: "POST", body: form, redirect: "manual" });
    kept.callback = new URL(answer.headers.get("location")).searchParams;
  },
};

const transport = () => new StreamableHTTPClientTransport(new URL(url), { authProvider: provider });
const client = () => new Client({ name: "t", version: "1" }, kind === "CLIENT_2_MODERN" ? { versionNegotiation: { mode: "auto" } } : {});

const refused = transport();
await client().connect(refused).catch((error) => { if (!kept.callback) throw error; });
await refused.finishAuth(kind === "SDK_1" ? kept.callback.get("code") : kept.callback);

const signedIn = client();
await signedIn.connect(transport());
const first = kept.tokens;
kept.tokens = { ...first, access_token: "lapsed" };
const result = await signedIn.callTool({ name: "mirror", arguments: {} });
console.log(JSON.stringify({ state: kept.callback.get("state"), caller: result.structuredContent.caller, first, second: kept.tokens }));
await signedIn.close();
