package dev.selvedge.workspace.access;

import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.text.EnvironmentAllowlist;
import dev.selvedge.formats.yaml.ListSetting;
import java.util.Map;

/** The variables that the agent's commands get. */
public final class ChildEnvironment {
  public static final ListSetting PASSTHROUGH =
      new ListSetting(
          "terminal.env_passthrough",
          "More environment variables that the agent's commands get; never a model provider's key");

  /** Nobody sits at a child's terminal, so nothing may page, colour or prompt. */
  private static final Map<String, String> UNATTENDED =
      Map.ofEntries(
          Map.entry("TERM", "dumb"),
          Map.entry("NO_COLOR", "1"),
          Map.entry("PAGER", "cat"),
          Map.entry("GIT_PAGER", "cat"),
          Map.entry("GIT_TERMINAL_PROMPT", "0"),
          Map.entry("GIT_EDITOR", "true"),
          Map.entry("PYTHONUNBUFFERED", "1"));

  private ChildEnvironment() {}

  public static Map<String, String> of(ToolsetContext context, boolean withNetwork) {
    Map<String, String> variables =
        EnvironmentAllowlist.forChild(context.environment(), withNetwork);
    for (String name : PASSTHROUGH.in(context)) {
      if (!EnvironmentAllowlist.isWithheld(name)) {
        context.environment().variable(name).ifPresent(value -> variables.put(name, value));
      }
    }
    variables.putAll(UNATTENDED);
    return variables;
  }
}
