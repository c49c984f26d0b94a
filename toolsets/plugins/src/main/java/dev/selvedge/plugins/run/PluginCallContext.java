package dev.selvedge.plugins.run;

import dev.selvedge.api.Call;
import dev.selvedge.api.Progress;
import dev.selvedge.api.UserPrompter;
import dev.selvedge.api.agent.AgentHook;
import dev.selvedge.api.agent.AgentHook.Scene;
import org.jspecify.annotations.Nullable;

/**
 * On whose behalf a plugin is working, which decides what its own requests can reach.
 *
 * @param session empty outside any conversation or call
 * @param tools calls a tool as that caller; null where there is none, as in a hook
 */
public record PluginCallContext(
    String session, AgentHook.@Nullable Tools tools, Progress progress, UserPrompter person) {
  public static final PluginCallContext NONE =
      new PluginCallContext("", null, Progress.NONE, UserPrompter.ABSENT);

  public static PluginCallContext of(Call call) {
    return new PluginCallContext(
        call.caller().connection(), call::callTool, call.progress(), call.person());
  }

  public static PluginCallContext of(Scene scene, AgentHook.@Nullable Tools tools) {
    return new PluginCallContext(scene.sessionId(), tools, Progress.NONE, UserPrompter.ABSENT);
  }
}
