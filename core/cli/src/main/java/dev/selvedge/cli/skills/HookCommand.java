package dev.selvedge.cli.skills;

import dev.selvedge.cli.CustomCommand;
import dev.selvedge.cli.terminal.Terminal;
import dev.selvedge.skills.reminder.PromptHook;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

/** The prompt hook. It runs before the core is built, and ends with 0 whatever happens. */
public final class HookCommand {
  /** For help and completion, and for a call with global flags in front. */
  public static final CustomCommand DECLARATION =
      CustomCommand.of(
          "hook prompt",
          "Remind an agent to look for a skill; its host runs this on each prompt.",
          invocation -> new Action(invocation.terminal()),
          "setup claude --hook");

  @Command
  private record Action(Terminal terminal) implements Callable<Integer> {
    @Override
    public Integer call() {
      PromptHook.run(terminal.in(), terminal.out());
      return 0;
    }
  }

  private HookCommand() {}

  /** Answers if the arguments call a hook, known or not. Exit 2 would erase the user's prompt. */
  public static boolean answers(List<String> arguments) {
    if (arguments.isEmpty()
        || !arguments.getFirst().equals("hook")
        || arguments.contains("--help")
        || arguments.contains("-h")) {
      return false;
    }
    if (arguments.contains("prompt")) {
      PromptHook.run(System.in, System.out);
    } else {
      System.err.println("selvedge: the only hook is `selvedge hook prompt`.");
    }
    return true;
  }
}
