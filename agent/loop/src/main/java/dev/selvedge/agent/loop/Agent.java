package dev.selvedge.agent.loop;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.selvedge.agent.AgentToolset;
import dev.selvedge.agent.model.Model;
import dev.selvedge.agent.model.ModelSettings;
import dev.selvedge.agent.model.Models;
import dev.selvedge.agent.model.TokenUsageTotals;
import dev.selvedge.agent.store.Session;
import dev.selvedge.agent.store.Sessions;
import dev.selvedge.api.Setting;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.runtime.Core;
import dev.selvedge.runtime.dispatch.RegisteredTool;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Opens conversations on a core. Every way of reaching the agent starts here. */
public final class Agent {
  private final Core core;
  private final AgentToolset toolset;
  private final AgentLog agentLog;

  public Agent(Core core) {
    this.core = core;
    this.toolset =
        (AgentToolset)
            requireNonNull(core.dispatcher().registry().toolsets().get(AgentToolset.NAME));
    this.agentLog = new AgentLog(toolset.context());
  }

  /** Nothing is stored until something is said. */
  public Conversation open(ConversationOptions opening) {
    if (opening.resume() == null) {
      String id =
          HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong()).substring(0, 12);
      return open(opening, id, null);
    }
    Session stored = sessions().require(opening.resume());
    boolean hasUsualModel = !setting(ModelSettings.DEFAULT).isBlank();
    Model model;
    try {
      model = models().named(requireNonNullElse(opening.model(), stored.model()));
    } catch (ToolError e) {
      if (opening.model() != null || !hasUsualModel) {
        throw e;
      }
      model = models().chosen(null);
    }
    return new Conversation(
        this, opening, History.resume(sessions(), core.environment().clock(), stored), model, null);
  }

  Conversation open(ConversationOptions opening, String id, @Nullable Conversation parent) {
    Model model = models().chosen(opening.model());
    Instant now = core.environment().clock().instant();
    Session session =
        new Session(
            id,
            parent == null ? null : parent.id(),
            "",
            model.id(),
            opening.platform(),
            opening.folder().toString(),
            now,
            now,
            0,
            TokenUsageTotals.NONE);
    return new Conversation(
        this,
        opening,
        History.begin(sessions(), core.environment().clock(), session),
        model,
        parent);
  }

  public Core core() {
    return core;
  }

  public Models models() {
    return toolset.models();
  }

  public Sessions sessions() {
    return toolset.sessions();
  }

  public AgentLog agentLog() {
    return agentLog;
  }

  AgentToolset toolset() {
    return toolset;
  }

  <T> T setting(Setting<T> setting) {
    return core.settings().get(setting);
  }

  /** The names of the declared tools that have this trait. */
  public Set<String> toolsWith(Trait trait) {
    return core().dispatcher().registry().all().stream()
        .map(RegisteredTool::tool)
        .filter(tool -> tool.is(trait))
        .map(Tool::name)
        .collect(toSet());
  }

  public Tool.Kind kindOf(String tool) {
    return core()
        .dispatcher()
        .registry()
        .find(tool)
        .map(listing -> listing.tool().kind())
        .orElse(Tool.Kind.OTHER);
  }
}
