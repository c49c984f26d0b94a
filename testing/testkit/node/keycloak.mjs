// Sets up a realm in a fresh Keycloak, then signs three users in with the official client's OAuth flow.
// The tokens get the server's audience only through a scope that the client must learn from the server.
import { setTimeout as pause } from "node:timers/promises";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";

const keycloak = "http://127.0.0.1:8080";
const server = "http://127.0.0.1:8737";
const wiki = "http://127.0.0.1:8880";
const redirectUrl = "http://127.0.0.1/callback"; // Only ever read from a Location header.

async function whenUp(url, options) {
  for (let attempt = 0; attempt < 600; attempt++) {
    const answer = await fetch(url, options).catch(() => null);
    if (answer?.ok) return answer.json();
    await pause(300);
  }
  throw new Error(`${url} never answered`);
}

async function createRealm() {
  const body = new URLSearchParams({ grant_type: "password", client_id: "admin-cli", username: "admin", password: "admin" });
  const admin = await whenUp(`${keycloak}/realms/master/protocol/openid-connect/token`, { method: "POST", body });
  const mapper = (type, config) => ({ name: type, protocol: "openid-connect", protocolMapper: `oidc-${type}-mapper`, config: { "access.token.claim": "true", "id.token.claim": String(type !== "audience"), ...config } });
  const user = (username, groups) => ({ username, groups, enabled: true, email: `${username}@example.com`, firstName: username, lastName: "Test", credentials: [{ type: "password", value: "secret" }] });
  const realm = {
    realm: "team",
    enabled: true,
    groups: [{ name: "leads" }, { name: "staff" }],
    users: [user("ada", ["leads"]), user("bo", ["staff"]), user("eve", [])],
    clients: [{ clientId: "host", publicClient: true, redirectUris: [redirectUrl], optionalClientScopes: ["selvedge", "offline_access"] },
      { clientId: "apps", publicClient: true, redirectUris: [`${wiki}/.selvedge/callback`], optionalClientScopes: ["selvedge", "profile"] }],
    clientScopes: [{ name: "profile", protocol: "openid-connect" }, {
      name: "selvedge",
      protocol: "openid-connect",
      protocolMappers: [
        mapper("sub"),
        mapper("audience", { "included.custom.audience": `${server}/mcp` }),
        mapper("group-membership", { "claim.name": "groups", "full.path": "false" }),
        mapper("usermodel-property", { "claim.name": "preferred_username", "user.attribute": "username" }),
      ],
    }],
  };
  const headers = { Authorization: `Bearer ${admin.access_token}`, "Content-Type": "application/json" };
  const made = await fetch(`${keycloak}/admin/realms`, { method: "POST", headers, body: JSON.stringify(realm) });
  if (!made.ok) throw new Error(await made.text());
}

const cookiesOf = (answer) => ({ Cookie: answer.headers.getSetCookie().map((cookie) => cookie.split(";")[0]).join("; ") });

// Fills in Keycloak's form, and returns where it then sends the browser.
async function logIn(address, username) {
  const page = await fetch(address, { redirect: "manual" });
  if (!page.ok) throw new Error(`Keycloak refused ${address}: ${page.headers.get("location")}`);
  const action = (await page.text()).match(/<form[^>]* action="([^"]+)"/)[1].replaceAll("&amp;", "&");
  const answer = await fetch(action, { method: "POST", headers: cookiesOf(page), body: new URLSearchParams({ username, password: "secret" }), redirect: "manual" });
  return answer.headers.get("location");
}

// Opens an application that has sign-in in front, as a browser would.
async function visit(username) {
  const begun = await fetch(`${wiki}/.selvedge/provider?next=/`, { redirect: "manual" });
  const back = await fetch(await logIn(begun.headers.get("location"), username), { headers: cookiesOf(begun), redirect: "manual" });
  const page = back.status === 303 ? await fetch(wiki + back.headers.get("location"), { headers: cookiesOf(back) }) : back;
  return `${page.status} ${await page.text()}`;
}

async function signIn(username) {
  const kept = {};
  const authProvider = {
    redirectUrl,
    clientMetadata: { client_name: "Test host", redirect_uris: [redirectUrl] },
    clientInformation: () => ({ client_id: "host" }),
    tokens: () => kept.tokens,
    saveTokens: (tokens) => (kept.tokens = tokens),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: (verifier) => (kept.verifier = verifier),
    discoveryState: () => kept.discovery,
    saveDiscoveryState: (state) => (kept.discovery = state),
    async redirectToAuthorization(address) {
      kept.scope = address.searchParams.get("scope");
      kept.callback = new URL(await logIn(address, username)).searchParams;
    },
  };
  const transport = () => new StreamableHTTPClientTransport(new URL(`${server}/mcp`), { authProvider });
  const client = () => new Client({ name: "t", version: "1" });

  const refused = transport();
  await client().connect(refused).catch((error) => { if (!kept.callback) throw error; });
  await refused.finishAuth(kept.callback);
  const first = kept.tokens;
  const self = await (await fetch(`${server}/api/v1/whoami`, { headers: { Authorization: `Bearer ${first.access_token}` } })).json();
  if (self.error) return { self };

  const signedIn = client();
  await signedIn.connect(transport());
  kept.tokens = { ...first, access_token: "eyJ.lapsed" };
  const tools = (await signedIn.listTools()).tools.map((tool) => tool.name);
  await signedIn.close();
  return { scope: kept.scope, self, tools, renewed: kept.tokens.refresh_token !== first.refresh_token };
}

await createRealm();
await whenUp(`${server}/health`);
console.log(JSON.stringify({ ada: await signIn("ada"), bo: await signIn("bo"), eve: await signIn("eve"), wiki: { ada: await visit("ada"), bo: await visit("bo") } }));
