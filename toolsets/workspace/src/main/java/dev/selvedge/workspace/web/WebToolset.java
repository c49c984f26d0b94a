package dev.selvedge.workspace.web;

import dev.selvedge.api.Setting;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Toolset;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.agent.AgentHook;
import java.util.List;

/** The agent's reach into the web, apart from the workspace so that it can be turned off alone. */
public final class WebToolset implements Toolset {
  public static final String NAME = "web";

  private final ToolsetContext context;
  private final KnownUrls leads = new KnownUrls();

  public WebToolset(ToolsetContext context) {
    this.context = context;
  }

  @Override
  public List<Tool<?, ?>> tools() {
    FetchApproval approval = new FetchApproval(context, leads);
    return List.of(
        new ExtractPage(context, approval).tool(), new SearchWeb(context, approval).tool());
  }

  @Override
  public List<AgentHook> hooks() {
    return List.of(leads);
  }

  /** An MCP host has its own, so these are offered only to one that asks for them. */
  @Override
  public boolean isConfigured() {
    return false;
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(
        AddressPolicy.ALLOWED.setting(),
        AddressPolicy.PRIVATE.setting(),
        AddressPolicy.TRUSTED.setting(),
        FetchApproval.WHEN,
        SearchWeb.PROVIDER,
        SearchWeb.URL,
        SearchWeb.KEY);
  }
}
