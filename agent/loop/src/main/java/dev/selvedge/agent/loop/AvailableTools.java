package dev.selvedge.agent.loop;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.selvedge.agent.AgentToolset;
import dev.selvedge.agent.model.ModelRequest;
import dev.selvedge.api.Caller;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.runtime.dispatch.RegisteredTool;
import dev.selvedge.runtime.dispatch.ToolRegistry;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SequencedSet;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/**
 * The tools of one conversation. A model may call any of them, but is told only of the everyday
 * ones and of those that it has searched for, since each costs tokens in every request.
 */
public final class AvailableTools {
  private static final Set<String> EVERYDAY = Set.of("workspace", AgentToolset.NAME);

  /** A toolset's run-time tools are all listed while there are no more than this. */
  private static final int FEW = 12;

  private static final List<String> UNSENT = List.of("minLength", "maxLength", "minimum");

  private final ToolRegistry registry;
  private final Caller caller;
  private final Supplier<Set<String>> withheld;
  private final SequencedSet<String> found = new LinkedHashSet<>();
  private final Map<Tool<?, ?>, ModelRequest.ToolSpec> specs = new WeakHashMap<>();

  AvailableTools(ToolRegistry registry, Caller caller, Supplier<Set<String>> withheld) {
    this.registry = registry;
    this.caller = caller;
    this.withheld = withheld;
  }

  /** All that the model may call now. */
  public List<RegisteredTool> all() {
    Set<String> names = withheld.get();
    return registry.offeredTo(caller).stream().filter(listing -> !isAmong(names, listing)).toList();
  }

  boolean isWithheld(RegisteredTool listing) {
    return isAmong(withheld.get(), listing);
  }

  private static boolean isAmong(Set<String> names, RegisteredTool listing) {
    return names.contains(listing.toolset()) || names.contains(listing.tool().name());
  }

  /** Those in each request. Found ones come last, so that a provider's cache of the rest holds. */
  public synchronized List<RegisteredTool> listed() {
    List<RegisteredTool> all = all();
    Map<String, Long> discovered =
        all.stream()
            .filter(listing -> listing.tool().schema().isPresent())
            .collect(Collectors.groupingBy(RegisteredTool::toolset, Collectors.counting()));
    SequencedSet<RegisteredTool> listed = new LinkedHashSet<>();
    for (RegisteredTool listing : all) {
      if (listing.tool().schema().isPresent()
          ? discovered.getOrDefault(listing.toolset(), 0L) <= FEW
          : EVERYDAY.contains(listing.toolset()) || listing.tool().is(Trait.ALWAYS_LOADED)) {
        listed.add(listing);
      }
    }
    found.forEach(
        name ->
            all.stream()
                .filter(listing -> listing.tool().name().equals(name))
                .forEach(listed::add));
    return List.copyOf(listed);
  }

  synchronized List<ModelRequest.ToolSpec> specs() {
    return listed().stream()
        .map(
            listing ->
                specs.computeIfAbsent(
                    listing.tool(),
                    tool ->
                        new ModelRequest.ToolSpec(
                            tool.name(), tool.description(), schemaOf(listing))))
        .toList();
  }

  /** Our own bounds are seldom met, and a refusal names them, so they are not sent. */
  private ObjectNode schemaOf(RegisteredTool listing) {
    ObjectNode schema = listing.inputSchema(caller).deepCopy();
    if (listing.tool().schema().isEmpty()) {

      schema.path("properties").forEach(field -> field.asObject().remove(UNSENT));
    }
    return schema;
  }

  synchronized void keepListed(String name) {
    found.add(name);
  }

  /** The tools whose words best match, rare words and names counting most. */
  List<RegisteredTool> search(String query, int limit) {
    List<RegisteredTool> all = all();
    List<Set<String>> names =
        all.stream()
            .map(listing -> stems(listing.toolset() + " " + listing.tool().name()))
            .toList();
    List<Set<String>> texts =
        all.stream()
            .map(
                listing ->
                    stems(
                        listing.toolset()
                            + " "
                            + listing.tool().name()
                            + " "
                            + listing.tool().description()))
            .toList();
    double[] scores = new double[all.size()];
    for (String stem : stems(query)) {
      double rarity =
          Math.log(
              (all.size() + 1.0)
                  / (texts.stream().filter(text -> text.contains(stem)).count() + 0.5));
      for (int i = 0; i < scores.length; i++) {
        scores[i] +=
            names.get(i).contains(stem) ? 2.5 * rarity : texts.get(i).contains(stem) ? rarity : 0;
      }
    }
    return IntStream.range(0, all.size())
        .filter(i -> scores[i] > 0)
        .boxed()
        .sorted(Comparator.comparingDouble(i -> -scores[i]))
        .limit(limit)
        .map(all::get)
        .toList();
  }

  private static Set<String> stems(String text) {
    return Stream.of(
            text.replaceAll("(?<=[a-z])(?=[A-Z])", " ")
                .toLowerCase(Locale.ROOT)
                .split("[^\\p{L}\\p{N}]+", -1))
        .filter(word -> word.length() > 2)
        .map(word -> Texts.head(word.replaceFirst("(?<=...)(ing|ed|es|s|e)$", ""), 6))
        .collect(toSet());
  }

  /** What the named toolsets have to tell a model. */
  String instructions(Stream<RegisteredTool> listings) {
    return listings
        .map(RegisteredTool::toolset)
        .distinct()
        .map(name -> requireNonNull(registry.toolsets().get(name)).instructions().strip())
        .filter(text -> !text.isEmpty())
        .collect(joining("\n\n"));
  }
}
