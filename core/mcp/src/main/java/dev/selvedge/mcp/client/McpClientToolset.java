package dev.selvedge.mcp.client;

import dev.selvedge.api.DoctorCheck;
import dev.selvedge.api.Setting;
import dev.selvedge.api.Tool;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.Toolset;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.agent.AgentEvent;
import dev.selvedge.api.agent.AgentHook;
import dev.selvedge.api.agent.AgentHook.Reaction;
import dev.selvedge.api.agent.AgentHook.Scene;
import dev.selvedge.mcp.client.registry.RegistryTools;
import java.util.ArrayList;
import java.util.List;

/** The MCP client: its tools, its setting, and its part in the agent's conversations. */
public final class McpClientToolset implements Toolset {
  public static final String NAME = "mcp";

  private final ToolsetContext context;
  private final RemoteServers remotes;

  public McpClientToolset(ToolsetContext context) {
    this.context = context;
    this.remotes = new RemoteServers(context);
  }

  @Override
  public List<Tool<?, ?>> tools() {
    List<Tool<?, ?>> tools = new ArrayList<>();
    tools.add(new ListRemoteTools(remotes).tool());
    tools.add(new CallRemoteTool(remotes).tool());
    tools.add(new AddServer(context).tool());
    tools.addAll(new ServerTools(context, remotes).tools());
    tools.addAll(new ChangeServer(context, remotes).tools());
    tools.addAll(new LoginTools(context, remotes).tools());
    tools.addAll(new RegistryTools(context).tools());
    return tools;
  }

  /** An MCP host has servers of its own, so these are offered only to one that asks for them. */
  @Override
  public boolean isConfigured() {
    return false;
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(RemoteServers.SETTING, RegistryTools.URL);
  }

  @Override
  public List<DoctorCheck> checks() {
    try {
      return remotes.named("").values().stream()
          .flatMap(remote -> remote.fault().stream())
          .map(fault -> DoctorCheck.warning("mcp", fault))
          .toList();
    } catch (ToolError e) {
      return List.of(DoctorCheck.warning("mcp", e.getMessage()));
    }
  }

  @Override
  public List<AgentHook> hooks() {
    return List.of(
        new AgentHook() {
          @Override
          public String prompt(Scene scene) {
            return introduce(scene.conversation());
          }

          @Override
          public Reaction on(Scene scene, AgentEvent moment) {
            if (moment instanceof AgentEvent.SessionFinalize) {
              remotes.detach(scene.sessionId());
            }
            return Reaction.NONE;
          }
        });
  }

  @Override
  public void close() {
    remotes.close();
  }

  /** Names the servers without starting one. */
  private String introduce(String conversation) {
    try {
      List<String> names =
          remotes.named(conversation).values().stream()
              .filter(RemoteServer::isEnabled)
              .map(RemoteServer::introduction)
              .toList();
      return names.isEmpty()
          ? ""
          : "The user has these MCP servers: "
              + String.join(", ", names)
              + ". See their tools with mcp_list_tools, and use one with mcp_call_tool.";
    } catch (ToolError _) {
      return ""; // The tools and `doctor` say what is wrong with the setting.
    }
  }
}
