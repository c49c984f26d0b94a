package dev.selvedge.cli;

import static java.util.Objects.requireNonNull;

import dev.selvedge.api.Command;
import dev.selvedge.runtime.dispatch.RegisteredTool;
import dev.selvedge.runtime.dispatch.ToolRegistry;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** Arranges generated and hand-written commands into the tree that picocli parses. */
final class CommandTree {
  private record Leaf(Command command, Supplier<CommandSpec> spec) {}

  /** The parts keep the verbs that their users know, so each takes the others' too. */
  private static final List<List<String>> SYNONYMS =
      List.of(
          List.of("remove", "delete", "rm"),
          List.of("find", "search"),
          List.of("show", "info"),
          List.of("list", "ls"));

  private static final int MOST_WORDS = 4;

  private final Map<String, Leaf> leaves = new TreeMap<>();
  private final Map<String, String> groups;

  CommandTree(Invocation invocation, List<CustomCommand> handwritten) {
    ToolRegistry registry = invocation.core().dispatcher().registry();
    groups = registry.commandGroups();
    for (RegisteredTool listing : registry.all()) {
      listing
          .tool()
          .command()
          .ifPresent(
              command -> add(command, () -> new ToolCommand(invocation, listing.tool()).spec()));
    }
    handwritten.forEach(
        each ->
            add(
                each.command(),
                () -> CommandSpec.forAnnotatedObject(each.factory().apply(invocation))));
  }

  private void add(Command command, Supplier<CommandSpec> spec) {
    leaves.put(String.join(" ", command.words()), new Leaf(command, spec));
  }

  /** Whether these arguments start with a word that is no built-in command. */
  boolean lacks(List<String> arguments) {
    return !arguments.isEmpty()
        && !arguments.getFirst().startsWith("-")
        && leaves.values().stream()
            .noneMatch(leaf -> leaf.command().words().getFirst().equals(arguments.getFirst()));
  }

  /** The same arguments with the command's own verb, where a synonym of it was typed. */
  List<String> withOwnVerb(List<String> arguments) {
    for (int at = 1; at < Math.min(arguments.size(), MOST_WORDS); at++) {
      String group = String.join(" ", arguments.subList(0, at)) + " ";
      String typed = arguments.get(at);
      Optional<String> own =
          SYNONYMS.stream()
              .filter(verbs -> verbs.contains(typed))
              .flatMap(List::stream)
              .filter(verb -> leaves.containsKey(group + verb))
              .findFirst();
      if (own.isPresent() && !leaves.containsKey(group + typed)) {
        List<String> fixed = new ArrayList<>(arguments);
        fixed.set(at, own.get());
        return fixed;
      }
    }
    return arguments;
  }

  /** Only the command that these arguments name, which is quicker, or else the whole tree. */
  CommandLine buildFor(List<String> arguments) {
    for (int length = Math.min(arguments.size(), MOST_WORDS); length > 0; length--) {
      String words = String.join(" ", arguments.subList(0, length));
      Leaf leaf = leaves.get(words);
      if (leaf != null) {
        String next = arguments.size() > length ? arguments.get(length) : "-";
        boolean isMeant =
            next.startsWith("-") && Collections.disjoint(arguments, List.of("-h", "--help"));
        return build(
            leaves.entrySet().stream()
                .filter(
                    entry ->
                        entry.getKey().equals(words)
                            || (!isMeant && entry.getKey().startsWith(words + " ")))
                .map(Map.Entry::getValue)
                .toList());
      }
    }
    return buildAll();
  }

  CommandLine buildAll() {
    return build(leaves.values());
  }

  private CommandLine build(Collection<Leaf> chosen) {
    CommandSpec root =
        describe(
            CommandSpec.create().name("selvedge"),
            "Guarded reach for AI agents: Agent Skills, APIs, applications and market data.",
            List.of(
                "skills find \"write a good agent skill\"",
                "skills add starter",
                "setup",
                "help skills"));
    HelpSections.arrange(root);
    for (Leaf leaf : chosen) {
      List<String> words = leaf.command().words();
      CommandSpec parent = root;
      for (int depth = 1; depth < words.size(); depth++) {
        parent = group(parent, words.subList(0, depth));
      }
      parent.addSubcommand(
          words.getLast(),
          describe(leaf.spec().get(), leaf.command().summary(), leaf.command().examples()));
    }
    // "@name" is ordinary text in a query, and must never make picocli read a file.
    return new CommandLine(root)
        .setExpandAtFiles(false)
        .setPosixClusteredShortOptionsAllowed(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setSeparator("=");
  }

  private CommandSpec group(CommandSpec parent, List<String> words) {
    if (!parent.subcommands().containsKey(words.getLast())) {
      String name = String.join(" ", words);
      parent.addSubcommand(
          words.getLast(),
          describe(CommandSpec.create(), groups.getOrDefault(name, ""), examplesUnder(name)));
    }
    return requireNonNull(parent.subcommands().get(words.getLast())).getCommandSpec();
  }

  /** One example each from the commands that a newcomer to this group needs first. */
  private List<String> examplesUnder(String group) {
    return leaves.entrySet().stream()
        .filter(entry -> entry.getKey().startsWith(group + " "))
        .map(entry -> entry.getValue().command())
        .sorted(Comparator.comparingInt(command -> HelpSections.rankOf(command.words().getLast())))
        .flatMap(command -> command.examples().stream().limit(1))
        .limit(4)
        .toList();
  }

  private static CommandSpec describe(CommandSpec command, String summary, List<String> examples) {
    GlobalOptions.describeIn(command);
    command
        .usageMessage()
        .description(literal(summary))
        .abbreviateSynopsis(true)
        .sortOptions(false)
        .descriptionHeading("%n")
        .parameterListHeading("%n")
        .optionListHeading("%nOptions:%n")
        .commandListHeading("%nCommands:%n");
    if (!examples.isEmpty()) {
      command
          .usageMessage()
          .footerHeading("%nExamples:%n")
          .footer(
              examples.stream()
                  .map(example -> "  selvedge " + literal(example))
                  .toArray(String[]::new));
    }
    return command;
  }

  /** Picocli treats help as a format string, and fills in variables. */
  static String literal(String text) {
    return text.replace("%", "%%").replace("${", "$${");
  }
}
