package dev.selvedge.formats.json;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.Texts;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.toml.TomlMapper;

/** Reads TOML as a JSON tree. */
public final class Toml {
  private static final TomlMapper MAPPER = new TomlMapper();

  private Toml() {}

  /** Messages call the text {@code name}. */
  public static JsonNode parse(String text, String name) {
    try {
      JsonNode tree = MAPPER.readTree(text);
      return tree.isObject() ? tree : Json.object();
    } catch (JacksonException e) {
      String where = e.getLocation() == null ? "" : " at line " + e.getLocation().getLineNr();
      throw new ToolError(
          ErrorCode.VALIDATION,
          name
              + " is not valid TOML"
              + where
              + ": "
              + Texts.shorten(e.getOriginalMessage(), 160)
              + ".",
          e);
    }
  }
}
