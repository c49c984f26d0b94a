package dev.selvedge.agent.loop;

import dev.selvedge.api.Setting;
import dev.selvedge.api.WorkspaceTools;
import java.util.List;

/** The settings that shape and bound a conversation. */
public final class AgentSettings {
  static final Setting<Integer> MAX_ITERATIONS =
      new Setting<>(
          "model.max_iterations", Integer.class, 90, "The most requests to the model in one turn");
  static final Setting<Double> MAX_SPEND =
      new Setting<>(
          "model.max_spend",
          Double.class,
          0.0,
          "US dollars after which a conversation stops; 0 is no limit");
  static final Setting<Boolean> COMPACT =
      new Setting<>(
          "compression.enabled",
          Boolean.class,
          true,
          "Whether a long conversation is summarized before it fills the model's window");
  static final Setting<Double> COMPACT_AT =
      new Setting<>(
          "compression.threshold",
          Double.class,
          0.75,
          "The share of the window at which that happens");
  static final Setting<Integer> PARALLEL =
      new Setting<>(
          "tools.max_parallel_workers", Integer.class, 8, "The most tool calls that run at once");
  static final Setting<String> DISABLED =
      new Setting<>(
          "tools.disabled",
          String.class,
          "",
          "Tools and toolsets that the agent may not use, with commas between");
  static final Setting<WorkspaceTools.Mode> MODE =
      new Setting<>(
          "tools.mode",
          WorkspaceTools.Mode.class,
          WorkspaceTools.Mode.EDIT,
          "How a conversation starts: edit; review, to approve each edit; or plan, to change"
              + " nothing");
  static final Setting<String> PERSONALITY =
      new Setting<>(
          "display.personality",
          String.class,
          "",
          "The agent's manner: concise, technical, teacher, friendly, or your own words");
  static final Setting<String> DELEGATE_MODEL =
      new Setting<>(
          "delegation.model",
          String.class,
          "",
          "The model of sub-agents; by default their parent's");
  static final Setting<Integer> DELEGATE_AT_ONCE =
      new Setting<>(
          "delegation.max_subagents",
          Integer.class,
          3,
          "The most sub-agents that work at once; others wait");
  static final Setting<Integer> DELEGATE_ITERATIONS =
      new Setting<>(
          "delegation.max_iterations",
          Integer.class,
          50,
          "The most requests that one sub-agent makes");
  static final Setting<Integer> DELEGATE_DEPTH =
      new Setting<>(
          "delegation.max_depth",
          Integer.class,
          1,
          "How many levels of sub-agents there may be; 0 turns delegation off");
  public static final Setting<AgentLog.Level> LOG_LEVEL =
      new Setting<>(
          "logging.level",
          AgentLog.Level.class,
          AgentLog.Level.INFO,
          "How much the agent writes to its log");

  public static final List<Setting<?>> ALL =
      List.of(
          MAX_ITERATIONS,
          MAX_SPEND,
          COMPACT,
          COMPACT_AT,
          PARALLEL,
          DISABLED,
          MODE,
          PERSONALITY,
          DELEGATE_MODEL,
          DELEGATE_AT_ONCE,
          DELEGATE_ITERATIONS,
          DELEGATE_DEPTH,
          LOG_LEVEL);

  private AgentSettings() {}
}
