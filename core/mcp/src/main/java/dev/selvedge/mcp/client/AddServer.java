package dev.selvedge.mcp.client;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Alias;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Tool;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.Untrusted;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.CredentialRedactor;
import dev.selvedge.formats.text.EnvironmentAllowlist;
import dev.selvedge.io.http.Addresses;
import java.io.File;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Writes a server into the settings, with its secrets in the secret store. */
record AddServer(ToolsetContext context) {
  record Input(
      @Doc("What to call the server") @Positional("NAME") String name,
      @Doc("Its URL; or, after --, its program and arguments") @Positional("TARGET")
          List<String> target,
      @Doc("A variable for the program; a value may be ${NAME}") @Alias("e")
          Map<String, String> env,
      @Doc("The folder that the program starts in; by default your home") @Nullable String cwd,
      @Doc("An HTTP header; a value may be ${NAME}") Map<String, String> header,
      @Doc("The variable or secret that holds its bearer token") @Nullable String bearerTokenEnv,
      @Doc("What it is for, as the model is told") @Nullable String description,
      @Doc("Which calls you are asked about; by default those that call themselves destructive")
          ServerEntry.@Nullable Approval approval,
      @Doc("Replace a server of this name") boolean force) {}

  record Output(
      @Doc("The server's name") String name,
      @Doc("Its command or address") @Untrusted String target,
      @Doc("The secrets that values were moved to") List<String> secrets) {}

  Tool<Input, Output> tool() {
    return Tool.forOwner("add_mcp_server", Input.class, Output.class, Effect.WRITE)
        .description(
            "Adds an MCP server to the settings, and contacts nothing. A value that is named like a"
                + " secret is stored as one.")
        .command(
            "mcp add",
            "Add an MCP server for the agent.",
            "mcp add notes -- python3 notes_server.py",
            "mcp add tracker https://mcp.example.com/mcp --bearer-token-env TRACKER_TOKEN")
        .view(AddServer::view)
        .handler((input, _) -> add(input));
  }

  private Output add(Input input) {
    if (input.target().isEmpty()) {
      throw ToolError.invalid("Give the server's URL, or -- and its command.");
    }
    ServerEntries entries = new ServerEntries(context);
    if (!input.force()) {
      entries.checkVacant(input.name());
    }
    Map<String, String> secrets = new LinkedHashMap<>();
    ObjectNode written =
        input.target().getFirst().matches("(?i)https?://.*")
            ? address(input, secrets)
            : program(input, secrets);
    Optional.ofNullable(input.description()).ifPresent(text -> written.put("description", text));
    Optional.ofNullable(input.approval())
        .ifPresent(approval -> written.set("approval", Json.tree(approval)));
    entries.put(input.name(), written, secrets);
    return new Output(
        input.name(), ServerEntries.targetOf(input.name(), written), List.copyOf(secrets.keySet()));
  }

  private static ObjectNode address(Input input, Map<String, String> secrets) {
    if (input.target().size() > 1 || !input.env().isEmpty() || input.cwd() != null) {
      throw ToolError.invalid(
          "Arguments, --env and --cwd are for a program. A URL takes --header and"
              + " --bearer-token-env.");
    }
    String url = input.target().getFirst();
    if (!VariableResolver.isIn(url)) {
      Addresses.parse(url);
    }
    ObjectNode written = Json.object().put("url", url);
    putAll(written, "headers", input.header(), input.name(), secrets);
    Optional.ofNullable(input.bearerTokenEnv())
        .ifPresent(variable -> written.put("bearer_token_env", variable));
    return written;
  }

  private ObjectNode program(Input input, Map<String, String> secrets) {
    if (!input.header().isEmpty() || input.bearerTokenEnv() != null) {
      throw ToolError.invalid(
          "--header and --bearer-token-env are for a URL, which starts with https://. A program"
              + " takes --env.");
    }
    List<String> words = input.target();
    ObjectNode written = Json.object().put("command", words.getFirst());
    if (words.size() > 1) {
      written.set("args", Json.tree(words.subList(1, words.size())));
    }
    putAll(written, "env", input.env(), input.name(), secrets);
    boolean namesAFileHere =
        words.stream()
            .anyMatch(
                word ->
                    word.matches("[^/~].*")
                        && new File(context.environment().workingFolder().toFile(), word).exists());
    if (input.cwd() != null || namesAFileHere) {
      written.put(
          "cwd", context.environment().resolve(requireNonNullElse(input.cwd(), ".")).toString());
    }
    return written;
  }

  private static void putAll(
      ObjectNode written,
      String field,
      Map<String, String> values,
      String server,
      Map<String, String> secrets) {
    values.forEach(
        (name, value) -> {
          boolean isSecret =
              !value.isEmpty()
                  && !VariableResolver.isIn(value)
                  && (EnvironmentAllowlist.namesASecret(name)
                      || !CredentialRedactor.redact(value).equals(value));
          String secret = ServerEntries.secretPrefix(server) + name;
          if (isSecret) {
            secrets.put(secret, value);
          }
          written.withObjectProperty(field).put(name, isSecret ? "${" + secret + "}" : value);
        });
  }

  private static View view(Output output) {
    View view =
        new View()
            .line(
                Tone.GOOD.of("Added "),
                Tone.STRONG.of(output.name()),
                Tone.PLAIN.of(": " + output.target()));
    output.secrets().forEach(secret -> view.line("A value is kept as the secret " + secret + "."));
    return view.hint("Try it", "selvedge mcp test " + output.name());
  }
}
