package dev.selvedge.agent.loop;

import dev.selvedge.api.Setting;
import java.util.List;

/** The settings for what the terminal UI shows. */
public final class DisplaySettings {
  /** How much of each tool call is shown. */
  public enum Detail {
    OFF,
    NEW,
    ALL,
    VERBOSE
  }

  public static final Setting<Detail> TOOL_PROGRESS =
      new Setting<>(
          "display.tool_progress",
          Detail.class,
          Detail.ALL,
          "Which tool calls are shown: none, those unlike the last, all, or all with their"
              + " results");
  public static final Setting<Boolean> SHOW_COST =
      new Setting<>(
          "display.show_cost", Boolean.class, true, "Whether the status line has tokens and cost");
  public static final Setting<Boolean> SHOW_REASONING =
      new Setting<>(
          "display.show_reasoning",
          Boolean.class,
          false,
          "Whether the model's reasoning stays on the screen");

  public static final Setting<Boolean> FULL_SCREEN =
      new Setting<>(
          "display.full_screen",
          Boolean.class,
          false,
          "Whether browsers open over the whole screen; Ctrl-F switches");

  public static final List<Setting<?>> ALL =
      List.of(TOOL_PROGRESS, SHOW_COST, SHOW_REASONING, FULL_SCREEN);

  private DisplaySettings() {}
}
