package dev.selvedge.mcp.methods;

import java.util.Map;
import java.util.Set;
import tools.jackson.databind.node.ObjectNode;

/**
 * How the server introduces itself to one caller.
 *
 * @param extensions the settings of each protocol extension, by its id
 */
public record ServerInfo(
    String version, String instructions, Set<String> methods, Map<String, ObjectNode> extensions) {
  public static final String NAME = "selvedge";
  public static final String TITLE = "Selvedge";

  public boolean hasPrompts() {
    return methods.contains("prompts/get");
  }

  public boolean hasResources() {
    return methods.contains("resources/read");
  }
}
