package dev.selvedge.cli;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Help;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.UsageMessageSpec;

/** The order in which help introduces commands, since there are too many for one list. */
final class HelpSections {
  private record Topic(String heading, List<String> commands) {
    Topic(String heading, String commands) {
      this(heading, List.of(commands.split(" ", -1)));
    }
  }

  private static final List<Topic> TOPICS =
      List.of(
          new Topic("Skills", "skills setup mcp sessions ui you"),
          new Topic("APIs, applications and markets", "api report app device market"),
          new Topic("The agent", "agent acp channels proxy plugins migrate"),
          new Topic(
              "For a team",
              "serve key auth whoami stats digest jobs audit events backup restore database"));

  private static final List<String> FIRST_STEPS =
      List.of("demo", "add", "create", "install", "import", "find", "use", "ask", "run", "list");

  private HelpSections() {}

  /** Lists the root's commands by topic; those that no topic names come last. */
  static void arrange(CommandSpec root) {
    UsageMessageSpec usage = root.usageMessage().commandListHeading("");
    usage.sectionMap().put(UsageMessageSpec.SECTION_KEY_COMMAND_LIST, HelpSections::render);
  }

  /** Lower for the verbs that a newcomer needs sooner. */
  static int rankOf(String verb) {
    return FIRST_STEPS.contains(verb) ? FIRST_STEPS.indexOf(verb) : FIRST_STEPS.size();
  }

  private static String render(Help help) {
    Map<String, Help> left = new LinkedHashMap<>(help.subcommands());
    String topics =
        TOPICS.stream()
            .map(topic -> section(help, topic.heading(), take(topic.commands(), left)))
            .collect(joining());
    return topics + section(help, "Settings and upkeep", left);
  }

  private static Map<String, Help> take(List<String> names, Map<String, Help> left) {
    Map<String, Help> taken = new LinkedHashMap<>();
    names.stream()
        .filter(left::containsKey)
        .forEach(name -> taken.put(name, requireNonNull(left.remove(name))));
    return taken;
  }

  private static String section(Help help, String heading, Map<String, Help> commands) {
    return commands.isEmpty()
        ? ""
        : help.createHeading("%n" + heading + ":%n") + help.commandList(commands);
  }
}
