package dev.selvedge.plugins;

import dev.selvedge.api.Range;
import dev.selvedge.api.Setting;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.yaml.ListSetting;
import dev.selvedge.plugins.store.TrustLevel;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The {@code plugins} section of the settings. */
public final class PluginSettings {
  /** Further folders of plugins. */
  public record External(List<String> folders) {}

  /** A hub: the URL of an index, or {@code github:owner/repo[/folder][@ref]}. */
  public record HubSource(String name, String url, @Nullable TrustLevel trustOverride) {}

  /** Which hubs there are, and how long their lists are kept. */
  public record HubChoice(
      List<HubSource> sources,
      @Nullable Boolean defaults,
      @Range(min = 0) @Nullable Integer cacheTtlSecs) {}

  public static final Setting<Boolean> ENABLED =
      new Setting<>("plugins.enabled", Boolean.class, true, "Whether any plugin may run");
  public static final Setting<String> PYTHON =
      new Setting<>(
          "plugins.python",
          String.class,
          "",
          "The Python that runs Hermes plugins, and whose pip packages are searched for them");
  public static final Setting<External> FOLDERS =
      new Setting<>(
          "plugins.external",
          External.class,
          new External(List.of()),
          "Further folders of plugins, as {folders: [...]}");
  public static final Setting<Boolean> ALLOW_CAUTION =
      new Setting<>(
          "plugins.security.allow_caution",
          Boolean.class,
          false,
          "Whether a plugin that the audit warns of installs without --force");
  public static final Setting<HubChoice> HUB =
      new Setting<>(
          "plugins.hub",
          HubChoice.class,
          new HubChoice(List.of(), null, null),
          "Plugin hubs: sources (each a name, url and trust_override), defaults and"
              + " cache_ttl_secs");
  public static final Setting<String> GITHUB =
      new Setting<>(
          "plugins.github_url",
          String.class,
          "https://github.com",
          "Where a plugin written as github:owner/repo is found");
  public static final Setting<String> GITHUB_API =
      new Setting<>(
          "plugins.github_api_url",
          String.class,
          "https://api.github.com",
          "The API that lists a repository hub's files");
  public static final Setting<String> GITHUB_RAW =
      new Setting<>(
          "plugins.github_raw_url",
          String.class,
          "https://raw.githubusercontent.com",
          "Where a repository hub's manifests are read");

  public static final ListSetting SHARED =
      new ListSetting(
          "plugins.shared",
          "Plugins that serve all chats from one process, with the data that you see");

  static final List<Setting<?>> ALL =
      List.of(
          ENABLED,
          SHARED.setting(),
          PYTHON,
          FOLDERS,
          ALLOW_CAUTION,
          HUB,
          GITHUB,
          GITHUB_API,
          GITHUB_RAW);

  private PluginSettings() {}

  public static String address(ToolsetContext context, Setting<String> setting) {
    return context.setting(setting).replaceFirst("/+$", "");
  }
}
