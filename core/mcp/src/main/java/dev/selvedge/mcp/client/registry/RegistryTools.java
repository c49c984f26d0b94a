package dev.selvedge.mcp.client.registry;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Alias;
import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Preview;
import dev.selvedge.api.Range;
import dev.selvedge.api.Setting;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.Untrusted;
import dev.selvedge.api.UserPrompter;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.json.JsonShape;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.DidYouMean;
import dev.selvedge.formats.text.ShellQuoting;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.mcp.client.ServerEntries;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Searches a registry, and enters one of its servers in the settings. Neither starts anything. */
public record RegistryTools(ToolsetContext context) {
  public static final Setting<String> URL = RegistryClient.URL;

  record Search(
      @Doc("A part of its name, then any words of its name or description")
          @Positional(value = "WORDS", words = true)
          @Range(max = 200)
          @Nullable String query,
      @Doc("The most to show; 30 by default") @Range(min = 1, max = 1_000)
          @Nullable Integer limit) {}

  record Listed(
      @Doc("What to give `mcp install`") String name,
      @Doc("Its latest version") String version,
      @Doc("What its publisher says that it does") String description,
      @Doc("active or deprecated") String status,
      @Doc("Where its source is said to be") String repository,
      @Doc("How it can be reached; empty if in no way that Selvedge knows")
          List<InstallOption.Kind> via) {}

  record Matches(
      @Doc("The servers") @Untrusted List<Listed> servers,
      @Doc("Whether there may be more") boolean more) {}

  record Install(
      @Doc("A name from `mcp search`") @Positional("SERVER") @Range(min = 1, max = 200)
          String server,
      @Doc("What to call it here; by default the end of its name") @Nullable String name,
      @Doc("The version to pin; by default the latest") @Range(max = 255) @Nullable String pin,
      @Doc("Which package, or its address; by default the first that it has")
          InstallOption.@Nullable Kind via,
      @Doc("A value that it takes, which may be ${NAME}") Map<String, String> set,
      @Doc("Only show what would be entered") boolean dryRun,
      @Doc("Enter it without asking") @Alias("y") boolean yes,
      @Doc("Replace a server of this name") boolean force) {}

  record Installed(
      @Doc("Its name here") String name,
      @Doc("Whether it was entered") boolean installed,
      @Doc("Its command or address") @Untrusted String target,
      @Doc("The values that it takes") @Untrusted List<InputResolver.Blank> values,
      @Doc("The secrets that you have yet to set") List<String> missingSecrets) {}

  public List<Tool<?, ?>> tools() {
    return List.of(
        Tool.forOwner("search_mcp_registry", Search.class, Matches.class, Effect.READ)
            .description("Searches the MCP registry for servers. Nobody has checked what it lists.")
            .traits(Trait.OPEN_WORLD)
            .command("mcp search", "Search the MCP registry.", "mcp search postgres")
            .view(RegistryTools::table)
            .handler(this::search),
        Tool.forOwner("install_mcp_server", Install.class, Installed.class, Effect.WRITE)
            .description(
                "Enters a server from the MCP registry in the settings, at a pinned version, once"
                    + " the user has seen what will run.")
            .traits(Trait.OPEN_WORLD)
            .command(
                "mcp install",
                "Add an MCP server from the registry.",
                "mcp install com.example/notes --dry-run",
                "mcp install com.example/notes --set folder=/srv/notes --yes")
            .view(RegistryTools::view)
            .handler(this::install));
  }

  private Matches search(Search input, Call call) {
    RegistryClient.Found found =
        new RegistryClient(context, call.progress())
            .search(requireNonNullElse(input.query(), ""), requireNonNullElse(input.limit(), 30));
    return new Matches(found.items().stream().map(RegistryTools::listed).toList(), found.more());
  }

  private static Listed listed(RegistryClient.Item item) {
    PublishedServer server = item.server();
    return new Listed(
        server.name(),
        requireNonNullElse(server.version(), ""),
        requireNonNullElse(server.description(), ""),
        item.status(),
        Optional.ofNullable(server.repository()).map(PublishedServer.Repository::url).orElse(""),
        InstallOption.allOf(server).stream().map(InstallOption::kind).distinct().toList());
  }

  private Installed install(Install input, Call call) {
    RegistryClient.Item item =
        new RegistryClient(context, call.progress()).require(input.server().strip(), input.pin());
    String name = requireNonNullElse(input.name(), shortName(item.server().name()));
    ServerEntries entries = new ServerEntries(context);
    if (!input.force() && !input.dryRun()) {
      entries.checkVacant(name);
    }
    InstallOption way = choose(item.server(), input.via());
    Map<String, String> given = new HashMap<>(input.set());
    if (!input.dryRun()) {
      given.putAll(askForMissing(way, input.set(), call.person()));
    }
    InputResolver blanks = new InputResolver(ServerEntries.secretPrefix(name), given);
    ObjectNode entry = way.entry().apply(blanks);
    String target = ServerEntries.targetOf(name, entry);
    if (!input.dryRun()) {
      call.confirm(
          Preview.orFlag(
              question(item, way, entry, target), input.yes(), "To go ahead, repeat with --yes."));
      // Its description would enter every prompt, and is a stranger's text, so it is left out.
      entries.put(name, entry, blanks.secrets());
    }
    return new Installed(
        name,
        !input.dryRun(),
        target,
        blanks.met(),
        blanks.missing().stream()
            .filter(InputResolver.Blank::secret)
            .map(blanks::secretName)
            .filter(secret -> context.secrets().find(secret).isEmpty())
            .toList());
  }

  /** Many servers are called just "mcp", and then their publisher says more. */
  private static String shortName(String published) {
    String own =
        published
            .replaceFirst(".*/", "")
            .replaceAll("(?i)(^|[-_.])(mcp|server)(?=$|[-_.])", "")
            .replaceFirst("^[-_.]+", "");
    return Texts.head(
        (own.isEmpty() ? published.replaceFirst("/.*", "").replaceFirst(".*\\.", "") : own)
            .replaceAll("[^\\w-]", "-"),
        64);
  }

  private static InstallOption choose(PublishedServer server, InstallOption.@Nullable Kind wanted) {
    List<InstallOption> ways = InstallOption.allOf(server);
    return ways.stream()
        .filter(way -> wanted == null || way.kind() == wanted)
        .findFirst()
        .orElseThrow(
            () ->
                ToolError.invalid(
                    ways.isEmpty()
                        ? "It has no address, and no npm, PyPI, OCI or NuGet package that speaks on"
                            + " its standard streams. Follow its own instructions, then use"
                            + " `selvedge mcp add`."
                        : "It comes only via "
                            + named(ways.stream().map(InstallOption::kind).distinct().toList())
                            + "."));
  }

  /** A secret may be left for later, so that it need not stand on a command line. */
  private static Map<String, String> askForMissing(
      InstallOption way, Map<String, String> given, UserPrompter person) {
    InputResolver blanks = new InputResolver("", given);
    var _ = way.entry().apply(blanks);
    List<String> known = blanks.met().stream().map(InputResolver.Blank::name).toList();
    given.keySet().stream()
        .filter(name -> !known.contains(name))
        .findFirst()
        .ifPresent(
            name -> {
              throw ToolError.invalid(
                  "It takes no value '"
                      + Texts.shorten(name, 80)
                      + "'."
                      + DidYouMean.suggest(name, known)
                      + " --dry-run lists those that it does.");
            });
    Map<String, String> answers = new HashMap<>();
    for (InputResolver.Blank blank : blanks.missing()) {
      Optional<String> answer =
          person
              .ask(blank.name(), blank.description(), formOf(blank))
              .map(values -> values.path("value").asString("").strip())
              .filter(value -> !value.isEmpty());
      if (answer.isEmpty() && !blank.secret()) {
        throw ToolError.invalid(
            "It needs "
                + blank.name()
                + (blank.description().isEmpty()
                    ? ""
                    : " (" + Texts.shorten(blank.description(), 200) + ")")
                + ". Give it with --set "
                + ShellQuoting.quote(blank.name())
                + "=VALUE; --dry-run lists all that it takes.");
      }
      answer.ifPresent(value -> answers.put(blank.name(), value));
    }
    return answers;
  }

  private static ObjectNode formOf(InputResolver.Blank blank) {
    ObjectNode form = Json.object().put("type", "object");
    ObjectNode field =
        form.putObject("properties")
            .putObject("value")
            .put("type", "string")
            .put("title", blank.name())
            .put("writeOnly", blank.secret());
    if (!blank.choices().isEmpty()) {
      field.set("enum", Json.tree(blank.choices()));
    }
    return form;
  }

  private static String question(
      RegistryClient.Item item, InstallOption way, ObjectNode entry, String target) {
    List<String> lines =
        new ArrayList<>(
            List.of(
                "Add "
                    + item.server().name()
                    + (item.status().equals("active") ? "" : " (" + item.status() + ")")
                    + "? Nobody has checked it. "
                    + (way.kind() == InstallOption.Kind.REMOTE
                        ? "The agent's calls to it will go to:"
                        : "This will run with your rights, outside the sandbox:"),
                "  " + target));
    Stream.of("env", "headers")
        .flatMap(field -> entry.path(field).propertyStream())
        .forEach(pair -> lines.add("  with " + pair.getKey() + " = " + pair.getValue().asString()));
    if (!way.origin().isEmpty()) {
      lines.add(
          "It is published at "
              + way.origin()
              + ", and fetched from wherever "
              + entry.path("command").asString()
              + " is set to look.");
    }
    return lines.stream()
        .map(line -> (line.startsWith(" ") ? "  " : "") + ControlCodes.oneLine(line))
        .collect(joining("\n"));
  }

  private static String named(List<InstallOption.Kind> kinds) {
    return kinds.stream().map(JsonShape::nameOf).collect(joining(", "));
  }

  private static View table(Matches matches) {
    if (matches.servers().isEmpty()) {
      return new View().line("No server was found. The first word must be a part of its name.");
    }
    View view =
        new View()
            .table(
                List.of("SERVER", "VERSION", "VIA", "DESCRIPTION"),
                matches.servers(),
                server ->
                    List.of(
                        Tone.STRONG.of(server.name()),
                        Tone.PLAIN.of(server.version()),
                        Tone.FAINT.of(named(server.via())),
                        Tone.PLAIN.of(
                            (server.status().equals("active") ? "" : "(" + server.status() + ") ")
                                + server.description())));
    if (matches.more()) {
      view.line(Tone.FAINT.of("There may be more; give more words, or --limit."));
    }
    return view.blank().hint("Add one", "selvedge mcp install SERVER");
  }

  private static View view(Installed output) {
    View view =
        new View()
            .line(
                output.installed() ? Tone.GOOD.of("Added ") : Tone.PLAIN.of("Would add "),
                Tone.STRONG.of(output.name()),
                Tone.PLAIN.of(": " + output.target()));
    if (!output.installed()) {
      return view.table(
          List.of(),
          output.values(),
          blank ->
              List.of(
                  Tone.CODE.of("--set " + blank.name()),
                  Tone.FAINT.of(
                      (blank.required() ? "required" : "optional")
                          + (blank.secret() ? ", secret" : "")),
                  Tone.PLAIN.of(blank.description())));
    }
    output
        .missingSecrets()
        .forEach(secret -> view.hint("It needs a secret", "selvedge secret set " + secret));
    return view.hint("Try it", "selvedge mcp test " + output.name());
  }
}
