package dev.selvedge.plugins.manage;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Range;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.formats.json.JsonShape;
import dev.selvedge.formats.text.Units;
import dev.selvedge.plugins.hub.HubEntry;
import dev.selvedge.plugins.hub.Hubs;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Searches, lists and refreshes the hubs. */
public record HubTools(ToolsetContext context) {
  static final String SOURCE = "Only this hub, such as hermes";
  static final String LIMIT = "The most to show; 100 by default";

  record Search(
      @Doc("Words that its name, description or tags must hold")
          @Positional(value = "WORDS", words = true)
          @Range(max = 500)
          String query,
      @Doc(SOURCE) @Nullable String source,
      @Doc(LIMIT) @Range(min = 1) @Nullable Integer limit) {}

  record Browse(
      @Doc(SOURCE) @Nullable String source, @Doc(LIMIT) @Range(min = 1) @Nullable Integer limit) {}

  record Refresh(@Doc(SOURCE) @Nullable String source) {}

  record Matches(
      @Doc("The plugins, best first") List<HubEntry> plugins,
      @Doc("How many there are in all") int total,
      @Doc("How asking each hub went") List<Hubs.Asked> hubs) {}

  record Refreshed(@Doc("How asking each hub went") List<Hubs.Asked> hubs) {}

  public List<Tool<?, ?>> tools() {
    return List.of(
        Tool.forOwner("search_plugins", Search.class, Matches.class, Effect.READ)
            .description(
                "Searches the hubs' lists of plugins. A list is cached, and an old one serves when"
                    + " its hub cannot be reached.")
            .traits(Trait.OPEN_WORLD)
            .command("plugins search", "Search the hubs.", "plugins search memory --source hermes")
            .view(HubTools::view)
            .shortfall(output -> unreachable(output.hubs()))
            .handler((input, call) -> search(input, call)),
        Tool.forOwner("browse_plugins", Browse.class, Matches.class, Effect.READ)
            .description("Lists the plugins of the hubs.")
            .traits(Trait.OPEN_WORLD)
            .command("plugins browse", "List what the hubs have.", "plugins browse")
            .view(HubTools::view)
            .shortfall(output -> unreachable(output.hubs()))
            .handler((input, call) -> search(new Search("", input.source(), input.limit()), call)),
        Tool.forOwner("refresh_plugin_hubs", Refresh.class, Refreshed.class, Effect.READ)
            .description("Fetches the hubs' lists again, however new the cached ones are.")
            .traits(Trait.OPEN_WORLD)
            .command("plugins refresh", "Fetch the hubs' lists again.", "plugins refresh")
            .view(
                output ->
                    problems(
                        new View()
                            .table(
                                List.of("HUB", "TRUST", "PLUGINS"),
                                output.hubs(),
                                hub ->
                                    List.of(
                                        Tone.STRONG.of(hub.name()),
                                        Tone.PLAIN.of(JsonShape.nameOf(hub.trust())),
                                        Tone.PLAIN.of(Units.number(hub.plugins())))),
                        output.hubs()))
            .shortfall(
                output ->
                    output.hubs().stream()
                        .filter(hub -> hub.problem() != null)
                        .findFirst()
                        .map(
                            _ ->
                                new ToolError(
                                    ErrorCode.NETWORK, "Not every hub could be refreshed.")))
            .handler(
                (input, call) ->
                    new Refreshed(
                        new Hubs(context).catalog(input.source(), true, call.progress()).hubs())));
  }

  private Matches search(Search input, Call call) {
    Hubs.Catalog catalog = new Hubs(context).catalog(input.source(), false, call.progress());
    List<String> words =
        Pattern.compile("\\s+")
            .splitAsStream(input.query().strip().toLowerCase(Locale.ROOT))
            .toList();
    Function<String, Long> hits =
        text -> words.stream().filter(text.toLowerCase(Locale.ROOT)::contains).count();
    List<HubEntry> matches =
        catalog.plugins().stream()
            .filter(
                plugin ->
                    hits.apply(
                            plugin.name()
                                + " "
                                + plugin.description()
                                + " "
                                + String.join(" ", plugin.tags()))
                        == words.size())
            .sorted(
                Comparator.<HubEntry>comparingLong(plugin -> -hits.apply(plugin.name()))
                    .thenComparing(HubEntry::trust)
                    .thenComparing(HubEntry::name))
            .toList();
    return new Matches(
        matches.stream().limit(requireNonNullElse(input.limit(), 100)).toList(),
        matches.size(),
        catalog.hubs());
  }

  private static Optional<ToolError> unreachable(List<Hubs.Asked> hubs) {
    return !hubs.isEmpty() && hubs.stream().allMatch(hub -> hub.fetchedAt() == null)
        ? Optional.of(
            new ToolError(
                ErrorCode.NETWORK, "No hub could be read, and none is cached. Check the network."))
        : Optional.empty();
  }

  private static View view(Matches matches) {
    View view = new View();
    if (matches.plugins().isEmpty()) {
      return problems(view.line("No plugin was found."), matches.hubs());
    }
    view.table(
        List.of("SOURCE", "VERSION", "KIND", "TRUST", "DESCRIPTION"),
        matches.plugins(),
        plugin ->
            List.of(
                Tone.STRONG.of(plugin.install()),
                Tone.PLAIN.of(plugin.version()),
                Tone.PLAIN.of(plugin.kind()),
                Tone.FAINT.of(JsonShape.nameOf(plugin.trust())),
                Tone.PLAIN.of(plugin.description())));
    if (matches.total() > matches.plugins().size()) {
      view.line(
          Tone.FAINT.of(
              "There are " + Units.number(matches.total()) + " in all; --limit shows more."));
    }
    return problems(view, matches.hubs())
        .blank()
        .hint("Install one", "selvedge plugins install SOURCE");
  }

  private static View problems(View view, List<Hubs.Asked> hubs) {
    hubs.stream()
        .filter(hub -> hub.problem() != null)
        .forEach(
            hub ->
                view.line(
                    Tone.WARNING.of(
                        hub.name()
                            + ": "
                            + hub.problem()
                            + (hub.stale()
                                ? " Its list of " + hub.fetchedAt() + " is used."
                                : ""))));
    return view;
  }
}
