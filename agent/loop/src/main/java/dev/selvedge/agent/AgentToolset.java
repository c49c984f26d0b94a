package dev.selvedge.agent;

import dev.selvedge.agent.acp.EditorSetup;
import dev.selvedge.agent.loop.AgentSettings;
import dev.selvedge.agent.loop.ConversationTools;
import dev.selvedge.agent.loop.Conversations;
import dev.selvedge.agent.loop.Delegation;
import dev.selvedge.agent.loop.DisplaySettings;
import dev.selvedge.agent.memory.Memory;
import dev.selvedge.agent.model.Cancellation;
import dev.selvedge.agent.model.Message;
import dev.selvedge.agent.model.Model;
import dev.selvedge.agent.model.ModelListing;
import dev.selvedge.agent.model.ModelRequest;
import dev.selvedge.agent.model.ModelSettings;
import dev.selvedge.agent.model.ModelSetup;
import dev.selvedge.agent.model.Models;
import dev.selvedge.agent.model.Provider;
import dev.selvedge.agent.store.SessionTools;
import dev.selvedge.agent.store.Sessions;
import dev.selvedge.api.DoctorCheck;
import dev.selvedge.api.LanguageModel;
import dev.selvedge.api.Setting;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Toolset;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.db.Migration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The agent's own tools, settings and tables. */
public final class AgentToolset implements Toolset, LanguageModel {
  public static final String NAME = "agent";

  private final ToolsetContext context;
  private final Models models;
  private final Sessions sessions;
  private final Memory memory;
  private final Conversations conversations = new Conversations();

  public AgentToolset(ToolsetContext context) {
    this.context = context;
    this.models = new Models(context);
    this.sessions = new Sessions(context::database);
    this.memory = new Memory(context.folder().resolveSibling("memories"));
  }

  @Override
  public List<Tool<?, ?>> tools() {
    return Stream.of(
            new ConversationTools(conversations).tools(),
            List.<Tool<?, ?>>of(
                new Delegation(conversations).tool(),
                new ModelSetup(context, models).tool(),
                new ModelListing(context, models).tool(),
                new EditorSetup(context.environment()).tool()),
            memory.tools(),
            new SessionTools(sessions).tools())
        .flatMap(List::stream)
        .toList();
  }

  @Override
  public Map<String, String> commandGroups() {
    return Map.of("agent sessions", "The agent's stored conversations.");
  }

  /** Other agents have their own memory and plans, so MCP offers these only when asked to. */
  @Override
  public boolean isConfigured() {
    return false;
  }

  @Override
  public List<Setting<?>> settings() {
    return Stream.of(ModelSettings.ALL, AgentSettings.ALL, DisplaySettings.ALL)
        .flatMap(List::stream)
        .toList();
  }

  @Override
  public List<Migration> migrations() {
    return List.of(new Migration(AgentToolset.class, "1-conversations.sql"));
  }

  @Override
  public List<DoctorCheck> checks() {
    return new ModelSetup(context, models).checks();
  }

  @Override
  public List<String> providers() {
    return Provider.PRESETS.stream().map(Provider::name).toList();
  }

  @Override
  public boolean isChosen() {
    return !context.setting(ModelSettings.DEFAULT).isBlank();
  }

  @Override
  public String complete(String instructions, String question) {
    return models
        .chosen(null)
        .ask(
            new ModelRequest(instructions, List.of(new Message.User(question)), List.of()),
            new Model.Observer() {},
            new Cancellation())
        .message()
        .text();
  }

  public ToolsetContext context() {
    return context;
  }

  public Models models() {
    return models;
  }

  public Sessions sessions() {
    return sessions;
  }

  public Memory memory() {
    return memory;
  }

  public Conversations conversations() {
    return conversations;
  }
}
