package dev.selvedge.mcp.protocol;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.UserPrompter;
import dev.selvedge.formats.json.Json;
import io.modelcontextprotocol.modern.McpSchema;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Asks a person under 2026-07-28, where a question ends the call and the client calls again with
 * the answer. Earlier answers travel in the request state, which the SDK signs.
 */
final class StatelessElicitation implements UserPrompter {
  private final boolean showsForms;
  private final ObjectNode answers = Json.object();
  private final JsonNode latest;
  private McpSchema.@Nullable InputRequiredResult open;

  StatelessElicitation(boolean showsForms, JsonNode params) {
    this.showsForms = showsForms;
    this.latest = params.path("inputResponses");
    if (showsForms
        && params.path("requestState").isString()
        && JsonRpcMessages.MAPPER.readTree(params.path("requestState").asString())
            instanceof ObjectNode earlier) {
      answers.setAll(earlier);
    }
  }

  @Override
  public boolean canBeAsked() {
    return showsForms;
  }

  @Override
  public Optional<ObjectNode> ask(String key, String message, ObjectNode form) {
    if (!showsForms) {
      return Optional.empty();
    }
    if (!answers.has(key) && latest.path(key).has("action")) {
      answers.set(key, latest.get(key));
    }
    if (answers.has(key)) {
      return Elicitation.valuesIn(answers.get(key));
    }
    String shown = Elicitation.question(message, form).path("message").asString();
    Map<String, Object> schema =
        JsonRpcMessages.MAPPER.convertValue(form, new TypeReference<>() {});
    open =
        McpSchema.InputRequiredResult.builder()
            .elicit(key, McpSchema.ElicitFormRequest.builder(shown, schema).build())
            .requestState(Json.compact(answers))
            .build();
    throw new ToolError(ErrorCode.CONFIRMATION_REQUIRED, "The call waits for the user's answer.");
  }

  /** The question that stopped the handler, which is then the call's real result. */
  Optional<McpSchema.Result> openQuestion() {
    return Optional.ofNullable(open);
  }
}
