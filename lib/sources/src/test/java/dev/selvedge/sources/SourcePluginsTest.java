package dev.selvedge.sources;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class SourcePluginsTest {
  private static SourcePlugins in(Map<String, String> files) {
    return new SourcePlugins(
        path ->
            Optional.ofNullable(files.get(path))
                .map(
                    text ->
                        new Entry.File(
                            path, text.length(), false, null, () -> text.getBytes(UTF_8))));
  }

  @Test
  void theNearestManifestNamesThePluginAndABrokenOneStillMarksItsFolder() {
    SourcePlugins plugins =
        in(
            Map.of(
                ".claude-plugin/plugin.json",
                "{name: 'outer'}",
                "p/.codex-plugin/plugin.json",
                "{name: 'inner'}",
                "q/.claude-plugin/plugin.json",
                "{"));
    assertThat(plugins.of("p/skills/a/SKILL.md")).contains(new SourcePlugins.Plugin("inner", "p"));
    assertThat(plugins.of("q/a/SKILL.md")).contains(new SourcePlugins.Plugin("q", "q"));
    assertThat(plugins.of("r/a/SKILL.md")).contains(new SourcePlugins.Plugin("outer", ""));
  }

  @Test
  void aMarketplaceDividesOneFolderAmongItsPlugins() {
    SourcePlugins plugins =
        in(
            Map.of(
                ".claude-plugin/marketplace.json",
                "{plugins: [{name: 'office', source: './', skills: ['./s/pdf']}, {name: 'art',"
                    + " source: './', skills: ['./s/ink']}, {name: 'away', source: '../x'}]}"));
    assertThat(plugins.of("s/pdf/SKILL.md")).map(SourcePlugins.Plugin::name).contains("office");
    assertThat(plugins.of("s/ink/SKILL.md")).map(SourcePlugins.Plugin::name).contains("art");
    assertThat(plugins.of("x/other/SKILL.md")).isEmpty();
  }
}
