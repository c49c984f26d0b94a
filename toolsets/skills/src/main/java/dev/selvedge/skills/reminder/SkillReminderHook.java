package dev.selvedge.skills.reminder;

import dev.selvedge.api.agent.AgentEvent;
import dev.selvedge.api.agent.AgentHook;
import java.util.List;

/** Does for Selvedge's own agent what the prompt hook does for other hosts. */
public final class SkillReminderHook implements AgentHook {
  @Override
  public Reaction on(Scene scene, AgentEvent moment) {
    return moment instanceof AgentEvent.BeforeTurn turn
            && PromptHook.isSpecialist(turn.userMessage())
        ? new Reaction("(" + PromptHook.ADVICE + ")", null, List.of())
        : Reaction.NONE;
  }
}
