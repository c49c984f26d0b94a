package dev.selvedge.cli;

import static java.util.stream.Collectors.joining;

import dev.selvedge.server.http.Endpoint;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** The routes and flags that callers rely on, without their prose: a line that goes is a break. */
final class Outlines {
  private Outlines() {}

  static String routes(List<Endpoint> endpoints) {
    return endpoints.stream()
        .map(
            route ->
                "%s %s %s %s\n"
                    .formatted(route.path(), route.method(), route.style(), route.audience()))
        .sorted()
        .collect(joining());
  }

  static String commands(CommandLine root) {
    return lines(root.getCommandSpec(), Set.of(), root.getCommandSpec().optionsMap().keySet())
        .collect(joining("\n", "", "\n"));
  }

  private static Stream<String> lines(CommandSpec command, Set<String> except, Set<String> global) {
    String name = command.qualifiedName();
    Stream<String> arguments =
        Stream.concat(
            command.positionalParameters().stream()
                .map(word -> name + " <" + word.index() + ">" + needs(word)),
            command.options().stream()
                .filter(option -> !except.contains(option.longestName()))
                .flatMap(option -> spellings(option).map(flag -> name + " " + flag + needs(option)))
                .sorted());
    return Stream.concat(
        Stream.concat(Stream.of(name), arguments),
        command.subcommands().values().stream()
            .distinct()
            .flatMap(child -> lines(child.getCommandSpec(), global, global)));
  }

  private static Stream<String> spellings(OptionSpec option) {
    return Stream.of(option.names())
        .map(flag -> option.negatable() ? flag.replaceFirst("^--", "--[no-]") : flag);
  }

  private static String needs(ArgSpec argument) {
    return (argument.arity().max() == 0 ? "" : argument.isMultiValue() ? " VALUE..." : " VALUE")
        + (argument.required() ? " (required)" : "");
  }
}
