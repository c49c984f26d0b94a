package dev.selvedge.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.api.Environment;
import dev.selvedge.cli.terminal.Terminal;
import dev.selvedge.runtime.Core;
import dev.selvedge.runtime.NamedToolset;
import dev.selvedge.testkit.Checkout;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** Holds the manual and the help to the program. {@link GuidesTest} runs the commands. */
class ManualTest {
  /** Words that stand for a command, or name a plugin's. */
  private static final Set<String> NOT_BUILT_IN = Set.of("COMMAND", "honcho", "json-toolbox");

  @TempDir static Path folder;
  private static Core core;
  private static CommandLine root;
  private static List<ManualPage> pages;

  @BeforeAll
  static void start() throws IOException {
    core = Core.start(Environment.isolatedIn(folder), Wiring.parts().toArray(NamedToolset[]::new));
    Terminal terminal =
        new Terminal(InputStream.nullInputStream(), System.err, System.err, Set.of(), 100, false);
    GlobalOptions options = GlobalOptions.takeFrom(List.of(), core.environment());
    Invocation invocation = new Invocation(core, terminal, new Printer(terminal, true), options);
    root = new CommandTree(invocation, Wiring.commands()).buildAll();
    pages = ManualPage.all();
  }

  @AfterAll
  static void stop() {
    core.close();
  }

  @Test
  void everyCommandThatIsShownOrNamedExistsWithItsFlags() {
    List<String> faults = new ArrayList<>();
    for (ManualPage page : pages) {
      page.commands()
          .forEach(
              shown ->
                  faultOf(shown.words())
                      .ifPresent(fault -> faults.add(page + ": " + shown.line() + ": " + fault)));
      page.mentions().stream()
          .filter(words -> !NOT_BUILT_IN.contains(words.getFirst()))
          .forEach(
              words ->
                  unknownWordIn(words)
                      .ifPresent(word -> faults.add(page + ": " + words + " has no " + word)));
    }
    assertThat(faults).isEmpty();
    assertThat(pages.stream().mapToInt(page -> page.commands().size()).sum()).isGreaterThan(250);
  }

  @Test
  void aWrongCommandFlagOrArgumentIsNoticed() {
    assertThat(List.of("skills fnd x", "skills find x --explane", "key revoke", "key list all"))
        .allSatisfy(line -> assertThat(faultOf(List.of(line.split(" ", -1)))).isPresent());
  }

  @Test
  void everyLinkAndAnchorResolvesAndEveryPageIsLinked() {
    List<String> broken = new ArrayList<>();
    List<Path> unlinked = new ArrayList<>(pages.stream().map(ManualPage::file).toList());
    for (ManualPage page : pages) {
      for (String link : page.links().stream().filter(link -> !link.contains(":")).toList()) {
        String[] parts = link.split("#", 2);
        Path target =
            parts[0].isEmpty() ? page.file() : page.file().resolveSibling(parts[0]).normalize();
        if (!Files.exists(target)
            || (parts.length > 1 && !ManualPage.read(target).anchors().contains(parts[1]))) {
          broken.add(page + ": " + link);
        }
        if (!target.equals(page.file())) {
          unlinked.remove(target);
        }
      }
    }
    assertThat(broken).isEmpty();
    assertThat(unlinked).noneMatch(file -> file.startsWith(Checkout.root().resolve("docs")));
  }

  @Test
  void theHelpOfEveryCommandAndGroupHasAnExample() {
    assertThat(
            withAllBelow(root)
                .map(CommandLine::getCommandSpec)
                .filter(command -> command.usageMessage().footer().length == 0)
                .map(CommandSpec::qualifiedName))
        .isEmpty();
  }

  @Test
  void theFirstHelpListsEveryCommandOnce() {
    List<String> lines = root.getUsageMessage(CommandLine.Help.Ansi.OFF).lines().toList();
    assertThat(lines).containsSubsequence("Skills:", "The agent:", "Examples:");
    assertThat(root.getSubcommands().keySet())
        .allSatisfy(
            name ->
                assertThat(lines)
                    .filteredOn(line -> line.startsWith("  " + name + " "))
                    .hasSize(1));
  }

  @Test
  void whereverACommandTakesConfirmationYesGivesIt() {
    assertThat(withAllBelow(root).map(command -> command.getCommandSpec().optionsMap().keySet()))
        .filteredOn(flags -> flags.contains("--confirm") || flags.contains("--yes"))
        .isNotEmpty()
        .allSatisfy(flags -> assertThat(flags).contains("--yes", "-y"));
  }

  private static Stream<CommandLine> withAllBelow(CommandLine command) {
    return Stream.concat(
        Stream.of(command),
        command.getSubcommands().values().stream().flatMap(ManualTest::withAllBelow));
  }

  private static Optional<String> faultOf(List<String> words) {
    try {
      root.parseArgs(
          GlobalOptions.takeFrom(words, core.environment()).rest().toArray(String[]::new));
      // Free text takes in a mistyped flag, so parsing alone would pass it.
      return unknownWordIn(words).map(word -> "there is no " + word);
    } catch (CommandLine.ParameterException e) {
      return Optional.of(e.getMessage());
    }
  }

  private static Optional<String> unknownWordIn(List<String> words) {
    CommandSpec command = root.getCommandSpec();
    for (String word : GlobalOptions.takeFrom(words, core.environment()).rest()) {
      String flag = word.replaceFirst("=.*", "");
      if (word.equals("--")) {
        break;
      } else if (command.subcommands().containsKey(word)) {
        command = command.subcommands().get(word).getCommandSpec();
      } else if (word.matches("--?[a-z].*")
          ? command.findOption(flag) == null && !command.negatedOptionsMap().containsKey(flag)
          : command.userObject() == null && word.matches("[a-z-]+")) {
        return Optional.of(word);
      }
    }
    return Optional.empty();
  }
}
