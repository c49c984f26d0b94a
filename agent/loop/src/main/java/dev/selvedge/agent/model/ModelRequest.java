package dev.selvedge.agent.model;

import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * All that one request gives a model.
 *
 * @param maxTokens null leaves it to the settings
 * @param mustCallTool whether a plain answer will not do
 */
public record ModelRequest(
    String system,
    List<Message> messages,
    List<ToolSpec> tools,
    @Nullable Integer maxTokens,
    @Nullable Double temperature,
    boolean mustCallTool) {
  /** A tool as a model is told of it. */
  public record ToolSpec(String name, String description, ObjectNode schema) {}

  public ModelRequest(String system, List<Message> messages, List<ToolSpec> tools) {
    this(system, messages, tools, null, null, false);
  }

  public int tokens() {
    return system.length() / 4
        + 200 * tools.size()
        + messages.stream().mapToInt(Message::tokens).sum();
  }
}
