package dev.selvedge.sources.manifest;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a SKILL.md says.
 *
 * @param whenToUse the {@code when_to_use} field, or empty
 * @param frontmatter every field that could be read, whose shape is the author's
 * @param strict whether the frontmatter is valid YAML at the very start of the file
 * @param warnings what was forgiven in reading it
 */
public record Manifest(
    String name,
    String description,
    String whenToUse,
    String body,
    ObjectNode frontmatter,
    boolean strict,
    List<String> warnings) {
  public static final String FILE_NAME = "SKILL.md";
  public static final int MAX_BYTES = 2 << 20;

  private static final int MAX_NAME = 128;
  private static final int MAX_DESCRIPTION = 8_192;

  /**
   * Reads a file's bytes, or throws a {@link ToolError} that says why they are no skill.
   *
   * @param folderName the name to use if the file gives none
   */
  public static Manifest read(byte[] bytes, String folderName) {
    if (bytes.length > MAX_BYTES) {
      throw ToolError.tooLarge(
          "The file is over the limit of "
              + Units.bytes(MAX_BYTES)
              + ". Move detail into other files of the skill.");
    }
    FrontmatterSplit fences = FrontmatterSplit.split(Texts.decode(bytes));
    FrontmatterFields fields = new FrontmatterFields(fences.header());
    String description = ControlCodes.strip(fields.text("description")).strip();
    if (description.isEmpty()) {
      throw ToolError.invalid(
          "The frontmatter has no description, so the skill could not be found. Add a"
              + " 'description:' line.");
    }
    String name = ControlCodes.oneLine(fields.text("name"));
    if (name.isEmpty()) {
      name = ControlCodes.oneLine(folderName);
    }
    String whenToUse = fields.text("when_to_use").strip();
    return new Manifest(
        Texts.head(name, MAX_NAME),
        Texts.shorten(description, MAX_DESCRIPTION),
        whenToUse,
        fences.body(),
        fields.tree(),
        fences.atStart() && fields.isValidYaml(),
        fields.warnings());
  }

  /** Whether a file of this name, in any letter case, makes its folder a skill. */
  public static boolean isFileName(String name) {
    return name.equalsIgnoreCase(FILE_NAME);
  }
}
