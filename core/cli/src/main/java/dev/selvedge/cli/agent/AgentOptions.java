package dev.selvedge.cli.agent;

import dev.selvedge.agent.loop.ConversationOptions;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say what a conversation may do. */
final class AgentOptions {
  @Option(
      names = {"-m", "--model"},
      paramLabel = "PROVIDER/MODEL",
      description = "By default model.default")
  @Nullable String model;

  @Option(
      names = {"-y", "--yes"},
      description = "Give every approval without asking, even to leave the sandbox")
  private boolean yes;

  @Option(
      names = "--allow-write",
      description = "Let the agent change applications, with your approval")
  private boolean allowWrite;

  @Option(
      names = "--toolsets",
      split = ",",
      paramLabel = "NAME",
      description = "Only these; by default all")
  private List<String> toolsets = new ArrayList<>();

  @Option(
      names = {"-w", "--worktree"},
      negatable = true,
      description = "Work in a git worktree of its own")
  private @Nullable Boolean worktree;

  @Option(
      names = "--sandbox",
      paramLabel = "MODE",
      description = "read-only, workspace-write or off")
  private @Nullable String sandbox;

  @Option(
      names = "--max-iterations",
      paramLabel = "N",
      description = "The most requests in one turn")
  private @Nullable Integer maxIterations;

  @Option(
      names = "--max-spend",
      paramLabel = "USD",
      description = "Stop once the conversation has cost this much")
  private @Nullable Double maxSpend;

  @Option(
      names = "--mode",
      paramLabel = "MODE",
      description = "edit; review, to approve each edit; or plan, to change nothing")
  private @Nullable String mode;

  ConversationOptions.Limits limits() {
    if ((maxIterations != null && maxIterations < 1) || (maxSpend != null && !(maxSpend > 0))) {
      throw new ToolError(ErrorCode.USAGE, "--max-iterations and --max-spend must be above 0.");
    }
    return new ConversationOptions.Limits(
        yes,
        allowWrite,
        toolsets.stream().map(String::strip).toList(),
        Set.of(),
        worktree,
        sandbox,
        maxIterations,
        maxSpend,
        mode == null ? null : ConversationOptions.modeNamed(mode));
  }
}
