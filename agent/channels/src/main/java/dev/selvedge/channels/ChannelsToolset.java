package dev.selvedge.channels;

import dev.selvedge.api.Setting;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Toolset;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.db.Migration;
import dev.selvedge.channels.access.PairingTools;
import dev.selvedge.channels.access.SenderAllowlist;
import dev.selvedge.channels.queue.SendMessage;
import dev.selvedge.channels.service.ChannelFactory;
import dev.selvedge.channels.trigger.Schedules;
import dev.selvedge.channels.trigger.Webhooks;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The tools, settings and tables of the messaging channels. */
public final class ChannelsToolset implements Toolset {
  public static final String NAME = "channels";

  private final ToolsetContext context;

  public ChannelsToolset(ToolsetContext context) {
    this.context = context;
  }

  @Override
  public List<Tool<?, ?>> tools() {
    return Stream.of(
            List.<Tool<?, ?>>of(new SendMessage(context).tool()),
            new ChannelStatusTools(context).tools(),
            new Schedules(context).tools(),
            new PairingTools(context).tools(),
            new Webhooks(context).tools())
        .flatMap(List::stream)
        .toList();
  }

  @Override
  public Map<String, String> commandGroups() {
    return Map.of(
        "channels pairing", "Who has asked to be answered.",
        "channels schedule", "Prompts that run at set times.",
        "channels webhook", "Prompts that signed requests run.");
  }

  /** MCP offers these only when asked to. */
  @Override
  public boolean isConfigured() {
    return false;
  }

  @Override
  public List<Setting<?>> settings() {
    return Stream.of(
            List.<Setting<?>>of(ChannelManager.FOLDER, AgentHttpApi.ENABLED),
            SenderAllowlist.settings(),
            ChannelFactory.SETTINGS)
        .flatMap(List::stream)
        .toList();
  }

  @Override
  public List<Migration> migrations() {
    return List.of(new Migration(ChannelsToolset.class, "1-channels.sql"));
  }

  ToolsetContext context() {
    return context;
  }
}
