package dev.selvedge.cli;

import dev.selvedge.agent.AgentToolset;
import dev.selvedge.apps.AppsToolset;
import dev.selvedge.channels.ChannelsToolset;
import dev.selvedge.cli.agent.AcpCommand;
import dev.selvedge.cli.agent.AgentCommand;
import dev.selvedge.cli.agent.AgentSetupCommand;
import dev.selvedge.cli.agent.ChannelsCommand;
import dev.selvedge.cli.agent.ProxyCommand;
import dev.selvedge.cli.apps.AppFileCommand;
import dev.selvedge.cli.apps.AppLogsCommand;
import dev.selvedge.cli.apps.AppUpdateCommand;
import dev.selvedge.cli.config.EditSettingsCommand;
import dev.selvedge.cli.config.SetSecretCommand;
import dev.selvedge.cli.gateway.ApiDemoCommand;
import dev.selvedge.cli.mcp.McpCommand;
import dev.selvedge.cli.skills.HookCommand;
import dev.selvedge.cli.skills.ScanCommand;
import dev.selvedge.cli.skills.SetupCommand;
import dev.selvedge.cli.team.LoginCommand;
import dev.selvedge.cli.team.LogoutCommand;
import dev.selvedge.cli.team.PagesCommand;
import dev.selvedge.cli.team.ServeCommand;
import dev.selvedge.cli.update.UpdateToolset;
import dev.selvedge.gateway.GatewayToolset;
import dev.selvedge.market.MarketToolset;
import dev.selvedge.mcp.client.McpClientToolset;
import dev.selvedge.migrate.Migrate;
import dev.selvedge.plugins.PluginsToolset;
import dev.selvedge.runtime.NamedToolset;
import dev.selvedge.server.ServerToolset;
import dev.selvedge.skills.SkillsToolset;
import dev.selvedge.workspace.WorkspaceToolset;
import dev.selvedge.workspace.web.WebToolset;
import java.util.List;

/** The one class that knows every part. */
public final class Wiring {
  private Wiring() {}

  public static List<NamedToolset> parts() {
    return List.of(
        new NamedToolset("skills", SkillsToolset::new),
        new NamedToolset("market", MarketToolset::new),
        new NamedToolset("gateway", GatewayToolset::new),
        new NamedToolset("apps", AppsToolset::new),
        new NamedToolset(WorkspaceToolset.NAME, WorkspaceToolset::new),
        new NamedToolset(WebToolset.NAME, WebToolset::new),
        new NamedToolset(McpClientToolset.NAME, McpClientToolset::new),
        new NamedToolset(AgentToolset.NAME, AgentToolset::new),
        new NamedToolset(ChannelsToolset.NAME, ChannelsToolset::new),
        new NamedToolset("plugins", PluginsToolset::new),
        new NamedToolset("migrate", Migrate::new),
        new NamedToolset("update", UpdateToolset::new),
        new NamedToolset(ServerToolset.NAME, ServerToolset::new));
  }

  public static List<CustomCommand> commands() {
    return List.of(
        SetupCommand.DECLARATION,
        ScanCommand.DECLARATION,
        HookCommand.DECLARATION,
        CallCommand.DECLARATION,
        McpCommand.DECLARATION,
        BrowserLoginCommand.MCP,
        BrowserLoginCommand.API,
        AgentCommand.DECLARATION,
        AgentSetupCommand.DECLARATION,
        AcpCommand.DECLARATION,
        ProxyCommand.DECLARATION,
        ChannelsCommand.DECLARATION,
        ServeCommand.DECLARATION,
        PagesCommand.UI,
        PagesCommand.YOU,
        LoginCommand.DECLARATION,
        LogoutCommand.DECLARATION,
        EditSettingsCommand.DECLARATION,
        SetSecretCommand.DECLARATION,
        ApiDemoCommand.DECLARATION,
        AppFileCommand.CREATE,
        AppFileCommand.APPLY,
        AppUpdateCommand.DECLARATION,
        AppLogsCommand.DECLARATION,
        CompletionCommand.DECLARATION);
  }
}
