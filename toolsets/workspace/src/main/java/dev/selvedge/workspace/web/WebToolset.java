package dev.selvedge.workspace.web;

import dev.selvedge.api.Setting;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Toolset;
import dev.selvedge.api.ToolsetContext;
import java.util.List;

/** The agent's reach into the web, apart from the workspace so that it can be turned off alone. */
public final class WebToolset implements Toolset {
  public static final String NAME = "web";

  private final ToolsetContext context;

  public WebToolset(ToolsetContext context) {
    this.context = context;
  }

  @Override
  public List<Tool<?, ?>> tools() {
    return List.of(new ExtractPage(context).tool(), new SearchWeb(context).tool());
  }

  /** An MCP host has its own, so these are offered only to one that asks for them. */
  @Override
  public boolean isConfigured() {
    return false;
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(
        Reach.ALLOWED.setting(),
        Reach.PRIVATE.setting(),
        SearchWeb.PROVIDER,
        SearchWeb.URL,
        SearchWeb.KEY);
  }
}
