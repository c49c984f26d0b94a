package dev.selvedge.plugins.run;

import dev.selvedge.api.Call;
import dev.selvedge.api.Person;
import dev.selvedge.api.Progress;
import dev.selvedge.api.agent.Companion;
import dev.selvedge.api.agent.Companion.Scene;
import org.jspecify.annotations.Nullable;

/**
 * On whose behalf a plugin is working, which decides what its own requests can reach.
 *
 * @param session empty outside any conversation or call
 * @param tools calls a tool as that caller; null where there is none, as in a hook
 */
public record Occasion(
    String session, Companion.@Nullable Tools tools, Progress progress, Person person) {
  public static final Occasion NONE = new Occasion("", null, Progress.NONE, Person.ABSENT);

  public static Occasion of(Call call) {
    return new Occasion(call.caller().connection(), call::callTool, call.progress(), call.person());
  }

  public static Occasion of(Scene scene, Companion.@Nullable Tools tools) {
    return new Occasion(scene.sessionId(), tools, Progress.NONE, Person.ABSENT);
  }
}
