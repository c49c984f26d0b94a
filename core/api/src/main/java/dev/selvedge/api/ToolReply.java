package dev.selvedge.api;

import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The output of a {@linkplain Tool#discovered tool that is known only at run time}. */
public record ToolReply(
    @Doc("What the tool answered") @Untrusted String text,
    @Doc("The same as a value, where it is JSON") @Untrusted @Nullable JsonNode json) {
  private static final JsonMapper PARSER =
      JsonMapper.builder(
              JsonFactory.builder()
                  .streamReadConstraints(
                      StreamReadConstraints.builder().maxNestingDepth(100).build())
                  .build())
          .addModule(ExactNumbers.module())
          .build();

  public static ToolReply of(String text) {
    try {
      JsonNode value = PARSER.readTree(text);
      return new ToolReply(text, value.isMissingNode() || value.isNull() ? null : value);
    } catch (JacksonException _) {
      return new ToolReply(text, null);
    }
  }
}
