package dev.selvedge.migrate;

import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.CredentialRedactor;
import dev.selvedge.formats.text.SecretNames;
import dev.selvedge.formats.text.Texts;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Translates MCP servers, which the three programs write much alike. */
record McpServerTranslator(ImportedData found) {
  static final String SETTING = "mcp_servers";

  void read(JsonNode servers) {
    servers.forEachEntry((name, server) -> read(name, new ForeignConfig(server)));
  }

  private void read(String theirs, ForeignConfig server) {
    String name = Texts.head(theirs.replaceAll("[^\\w-]+", "-"), 64);
    ObjectNode entry = Json.object();
    Map<String, String> secrets = new TreeMap<>();
    String url = server.text("url");
    if (url.isEmpty()) {
      entry.put("command", server.text("command"));
      ArrayNode arguments = entry.putArray("args");
      String before = "";
      for (JsonNode written : server.take("args")) {
        String argument = written.asString("");
        boolean followsFlag =
            before.matches("--[\\w-]+")
                && SecretNames.isSecret(before)
                && !argument.startsWith("-")
                && !argument.contains("${");
        arguments.add(
            followsFlag
                ? reference(argument, name, secrets)
                : withReferences(argument, name, secrets));
        before = argument;
      }
      entry.set("env", strings(server.take("env"), name, secrets));
      entry.put("cwd", server.text("cwd", "workingDirectory"));
    } else {
      entry.put("url", withReferences(url, name, secrets));
      entry.set("headers", strings(server.take("headers"), name, secrets));
      entry.put("type", server.text("transport", "type").equalsIgnoreCase("sse") ? "sse" : "");
      JsonNode token = server.take("bearer_token");
      String secret = found.secretName("MCP", name, "TOKEN");
      found.secret(token).ifPresent(value -> secrets.put(secret, value));
      entry.put(
          "bearer_token_env",
          secrets.containsKey(secret) ? secret : ImportedData.referenceIn(token).orElse(""));
    }
    if (!server.take("enabled").asBoolean(true)) {
      entry.put("enabled", false);
    }
    for (String filter : List.of("include", "exclude")) {
      List<String> tools =
          ForeignConfig.texts(server.take("tools." + filter, "toolFilter." + filter));
      if (!tools.isEmpty()) {
        entry.withObjectProperty("tools").set(filter, Json.tree(tools));
      }
    }
    for (String limit : List.of("timeout", "connect_timeout")) {
      if (server.peek(limit).asInt(0) > 0) {
        entry.put(limit, server.take(limit).asInt(0));
      }
    }
    entry.removeIf(ForeignConfig::isNothing);
    if (!entry.has("command") && !entry.has("url")) {
      found.leave(ImportItem.Kind.MCP_SERVER, name, "It has neither a command nor a url.");
      return;
    }
    found.values.add(new ImportedData.Value(SETTING, name, entry, secrets));
    found.leaveRest(ImportItem.Kind.MCP_SERVER, name, server);
  }

  /** A credential that is written out becomes a secret, and a reference to it. */
  private ObjectNode strings(JsonNode map, String server, Map<String, String> secrets) {
    ObjectNode strings = Json.object();
    map.forEachEntry(
        (name, written) -> {
          String value =
              ImportedData.referenceIn(written)
                  .map(variable -> "${" + variable + "}")
                  .orElse(ForeignConfig.text(written));
          String secret = found.secretName("MCP", server, name);
          if (written.isObject() && value.isEmpty()) {
            found.leaveKey(secret);
          } else if (!value.isEmpty()
              && !value.contains("${")
              && ImportedData.isCredential(name, value)) {
            secrets.put(secret, value);
          } else {
            strings.put(name, value);
            return;
          }
          strings.put(name, "${" + secret + "}");
        });
    return strings;
  }

  private String withReferences(String text, String server, Map<String, String> secrets) {
    return CredentialRedactor.replace(
        text, value -> value.contains("${") ? value : reference(value, server, secrets));
  }

  private String reference(String value, String server, Map<String, String> secrets) {
    String secret = found.secretName("MCP", server, "ARGUMENT_" + (secrets.size() + 1));
    secrets.put(secret, value);
    return "${" + secret + "}";
  }
}
