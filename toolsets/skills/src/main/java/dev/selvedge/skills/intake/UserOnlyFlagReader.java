package dev.selvedge.skills.intake;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.yaml.Yaml;
import dev.selvedge.skills.catalog.SkillFiles;
import dev.selvedge.sources.manifest.Manifest;
import java.util.Locale;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** Reads whether a skill's author lets only the user start it. */
public final class UserOnlyFlagReader {
  private static final Set<String> YES = Set.of("true", "yes", "on", "1");
  private static final Set<String> NO = Set.of("false", "no", "off", "0");

  private UserOnlyFlagReader() {}

  public static boolean isSetIn(Manifest manifest, SkillFiles bundle) {
    return manifest
            .frontmatter()
            .propertyStream()
            .anyMatch(
                field ->
                    field.getKey().replace('_', '-').equalsIgnoreCase("disable-model-invocation")
                        && YES.contains(word(field.getValue())))
        || bundle
            .file("agents/openai.yaml")
            .filter(UserOnlyFlagReader::forbidsImplicitUse)
            .isPresent();
  }

  /** Codex keeps the same choice in a file of its own. */
  private static boolean forbidsImplicitUse(SkillFiles.File file) {
    try {
      return NO.contains(
          word(
              Yaml.parse(Texts.decode(file.bytes()), file.path())
                  .tree()
                  .at("/policy/allow_implicit_invocation")));
    } catch (ToolError _) {
      return false; // Codex, too, passes over a file that it cannot read.
    }
  }

  private static String word(JsonNode value) {
    return value.asString("").strip().toLowerCase(Locale.ROOT);
  }
}
