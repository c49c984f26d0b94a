package dev.selvedge.runtime.dispatch;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Caller;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Surface;
import dev.selvedge.api.Tool;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.Toolset;
import dev.selvedge.formats.text.DidYouMean;
import dev.selvedge.formats.text.Texts;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** Every tool by name, in a stable order, and which of them a caller is offered. */
public final class ToolRegistry {
  private final SequencedMap<String, Toolset> toolsets;
  private final List<RegisteredTool> listings = new ArrayList<>();
  private final Map<String, RegisteredTool> byName = new HashMap<>();

  ToolRegistry(SequencedMap<String, Toolset> toolsets) {
    this.toolsets = toolsets;
    toolsets.forEach(
        (name, toolset) ->
            toolset.tools().forEach(tool -> register(new RegisteredTool(name, tool))));
  }

  private void register(RegisteredTool listing) {
    listings.add(listing);
    Stream.concat(Stream.of(listing.tool().name()), listing.tool().aliases().stream())
        .forEach(
            name -> {
              if (byName.putIfAbsent(name, listing) != null) {
                throw new IllegalArgumentException("Two tools are named " + name);
              }
            });
  }

  /** The declared tools, without the discovered ones. */
  public List<RegisteredTool> all() {
    return Collections.unmodifiableList(listings);
  }

  /** The toolsets by name, for what they contribute besides tools. */
  public SequencedMap<String, Toolset> toolsets() {
    return Collections.unmodifiableSequencedMap(toolsets);
  }

  public List<RegisteredTool> offeredTo(Caller caller) {
    Set<String> seen = new HashSet<>();
    return Stream.concat(
            listings.stream(),
            discovered(usableBy(caller)).filter(listing -> seen.add(listing.tool().name())))
        .filter(
            listing -> AccessRules.refusal(caller, listing).isEmpty() && isOfUseTo(caller, listing))
        .toList();
  }

  /** Every listed tool costs a model attention, so one that would tell it nothing is left out. */
  private boolean isOfUseTo(Caller caller, RegisteredTool listing) {
    if (caller.isModel() && !listing.tool().isSetUp()) {
      return false;
    }
    return !caller.isModel()
        || !listing.tool().is(Tool.Trait.BESIDE_OPT_IN)
        || listings.stream()
            .anyMatch(
                other ->
                    other.tool().is(Tool.Trait.NEEDS_WRITE_OPT_IN)
                        && caller.toolsets().contains(other.toolset()));
  }

  /** Whether a declared tool has this name or alias. */
  public boolean declares(String name) {
    return byName.containsKey(name);
  }

  /** Finds a tool by its name or an alias. Only a name that is not declared starts discovery. */
  public Optional<RegisteredTool> find(String name) {
    return find(name, _ -> true);
  }

  /** The same, discovering only in the toolsets that this caller may use. */
  public Optional<RegisteredTool> find(String name, Caller caller) {
    return find(name, usableBy(caller));
  }

  private Optional<RegisteredTool> find(String name, Predicate<String> toolset) {
    return Optional.ofNullable(byName.get(name))
        .or(
            () ->
                discovered(toolset).filter(found -> found.tool().name().equals(name)).findFirst());
  }

  private static Predicate<String> usableBy(Caller caller) {
    return toolset -> caller.toolsets().isEmpty() || caller.toolsets().contains(toolset);
  }

  private Stream<RegisteredTool> discovered(Predicate<String> wanted) {
    return toolsets.entrySet().stream()
        .filter(entry -> wanted.test(entry.getKey()))
        .flatMap(entry -> discoveredIn(entry.getKey(), entry.getValue()))
        .filter(listing -> !declares(listing.tool().name()));
  }

  /** One toolset's trouble must not hide the tools of the others. */
  private static Stream<RegisteredTool> discoveredIn(String name, Toolset toolset) {
    try {
      return toolset.discoveredTools().stream().map(tool -> new RegisteredTool(name, tool));
    } catch (RuntimeException e) {
      LoggerFactory.getLogger(ToolRegistry.class)
          .warn(
              "The tools of '{}' are missing. {}",
              name,
              ErrorDocument.of(ExceptionMapper.explain(e)).error().message());
      return Stream.empty();
    }
  }

  /** The toolsets that were asked for, after checking their names, or else the configured ones. */
  public List<String> chooseToolsets(List<String> asked) {
    for (String name : asked) {
      if (!toolsets.containsKey(name)) {
        throw new ToolError(
            ErrorCode.USAGE,
            "There is no toolset '"
                + name
                + "'."
                + DidYouMean.suggest(name, toolsets.keySet())
                + " The toolsets are: "
                + String.join(", ", toolsets.keySet())
                + ".");
      }
    }
    return toolsets.entrySet().stream()
        .filter(
            entry ->
                asked.isEmpty() ? entry.getValue().isConfigured() : asked.contains(entry.getKey()))
        .map(Map.Entry::getKey)
        .toList();
  }

  /** What the toolsets that are offered to this caller have to tell a model. */
  public String instructionsFor(Caller caller) {
    return offeredTo(caller).stream()
        .map(RegisteredTool::toolset)
        .distinct()
        .map(name -> requireNonNull(toolsets.get(name)).instructions().strip())
        .filter(text -> !text.isEmpty())
        .collect(joining("\n\n"));
  }

  /** One line of help for each group of commands, by its words. */
  public Map<String, String> commandGroups() {
    Map<String, String> groups = new TreeMap<>();
    toolsets.values().forEach(toolset -> groups.putAll(toolset.commandGroups()));
    return groups;
  }

  public ToolError unknown(String name, Caller caller) {
    try {
      return toolsets.entrySet().stream()
          .filter(entry -> caller.local() && usableBy(caller).test(entry.getKey()))
          .flatMap(entry -> entry.getValue().whyMissing(name).stream())
          .findFirst()
          .orElseGet(() -> neverHeardOf(name, caller));
    } catch (RuntimeException _) {
      return neverHeardOf(name, caller); // Discovery has reported that trouble.
    }
  }

  private ToolError neverHeardOf(String name, Caller caller) {
    List<String> offered =
        offeredTo(caller).stream()
            .filter(listing -> listing.tool().offer().isEmpty())
            .map(listing -> listing.tool().name())
            .toList();
    String next =
        caller.surface() == Surface.CLI
            ? " `selvedge tools` lists them."
            : " The tools are: " + String.join(", ", offered) + ".";
    return ToolError.notFound(
        "There is no tool '"
            + Texts.shorten(name, 80)
            + "'."
            + DidYouMean.suggest(name, offered)
            + next);
  }
}
