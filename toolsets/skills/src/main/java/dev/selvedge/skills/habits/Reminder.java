package dev.selvedge.skills.habits;

import dev.selvedge.api.agent.Companion;
import dev.selvedge.api.agent.Moment;
import java.util.List;

/** Does for Selvedge's own agent what the prompt hook does for other hosts. */
public final class Reminder implements Companion {
  @Override
  public Reaction on(Scene scene, Moment moment) {
    return moment instanceof Moment.BeforeTurn turn && PromptHook.isSpecialist(turn.userMessage())
        ? new Reaction("(" + PromptHook.ADVICE + ")", null, List.of())
        : Reaction.NONE;
  }
}
