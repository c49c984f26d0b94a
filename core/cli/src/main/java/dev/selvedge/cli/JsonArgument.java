package dev.selvedge.cli;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import java.nio.file.Path;
import tools.jackson.databind.JsonNode;

/** JSON on a command line: written out, {@code @FILE}, or {@code -} for standard input. */
public final class JsonArgument {
  private static final int MAX_BYTES = 16 << 20;

  private JsonArgument() {}

  public static JsonNode read(String argument, String name, Invocation invocation) {
    if (argument.equals("-")) {
      return Json.parse(invocation.readStandardInput(), "Standard input");
    }
    if (argument.startsWith("@")) {
      Path file = invocation.core().environment().resolve(argument.substring(1));
      return Json.parse(Texts.read(file, MAX_BYTES), file.toString());
    }
    if (argument.matches("(?s)[\\w.-]+=.*")) {
      throw ToolError.invalid(
          name
              + " takes JSON, such as '{\"name\": \"value\"}', or @FILE. It does not take"
              + " NAME=VALUE.");
    }
    return Json.parse(argument, name);
  }
}
