package dev.selvedge.api;

import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * Presents a tool to MCP clients as something other than a tool. It is still called through the
 * Dispatcher, so every guard applies, and a model never sees it among its tools.
 */
public sealed interface McpExposure {
  /**
   * A resource. The output record holds its bytes in a field of {@link Content}s.
   *
   * @param uri fixed, or a template in which <code>{name}</code> stands for one path segment and
   *     <code>{+name}</code> for any text; each fills the input field of that name
   * @param mimeType null when it differs from one resource of a template to the next
   */
  record Resource(String uri, @Nullable String mimeType) implements McpExposure {
    public boolean isTemplate() {
      return uri.contains("{");
    }
  }

  /**
   * A prompt with the tool's name, whose arguments are the input's fields. Each {@link Content} in
   * the output is one message; an output without any gives the tool's text as the only one.
   */
  record Prompt() implements McpExposure {}

  /**
   * A method of a protocol extension: the input is its params and the output its result.
   *
   * @param extension the id under which {@code settings} is declared among the capabilities
   */
  record Method(String name, String extension, ObjectNode settings) implements McpExposure {}
}
