package dev.selvedge.agent.loop;

import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.CredentialRedactor;
import dev.selvedge.formats.text.Texts;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Says in a line what a tool call is about, for a person. */
public final class ToolCallSummary {
  private static final List<String> TELLING =
      List.of(
          "command",
          "query",
          "pattern",
          "path",
          "url",
          "skill",
          "goal",
          "question",
          "application",
          "tool",
          "action");

  private ToolCallSummary() {}

  /** The argument that tells most, or nothing. */
  public static String subject(ObjectNode arguments) {
    return TELLING.stream()
        .map(arguments::path)
        .filter(JsonNode::isString)
        .findFirst()
        .map(
            value ->
                Texts.shorten(
                    CredentialRedactor.redact(ControlCodes.oneLine(value.asString())), 200))
        .orElse("");
  }

  public static String title(String tool, ObjectNode arguments) {
    return (tool + " " + subject(arguments)).strip();
  }
}
