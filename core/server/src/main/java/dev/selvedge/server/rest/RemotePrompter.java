package dev.selvedge.server.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.UserPrompter;
import dev.selvedge.formats.json.Json;
import dev.selvedge.runtime.dispatch.ErrorDocument;
import java.util.Base64;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Asks the person behind a thin client. A question ends the call, and the client calls again with
 * every answer so far, so any replica can take any round.
 */
public final class RemotePrompter implements UserPrompter {
  /** The answers by their questions' keys, null for a refusal. Sending it says that one can ask. */
  public static final String HEADER = "Selvedge-Answers";

  /** What the client is to put to its person. */
  public record Question(String key, String message, ObjectNode form) {
    public static Optional<Question> in(ErrorDocument failure) {
      return Optional.ofNullable(failure.error().details())
          .filter(_ -> failure.code() == ErrorCode.CONFIRMATION_REQUIRED)
          .map(details -> details.get("question"))
          .map(question -> Json.read(Json.compact(question), Question.class));
    }
  }

  private final Optional<JsonNode> answers;
  private volatile @Nullable Question open;

  RemotePrompter(Optional<String> header) {
    this.answers = header.map(RemotePrompter::decode);
  }

  public static String encode(ObjectNode answers) {
    return Base64.getUrlEncoder().encodeToString(Json.compact(answers).getBytes(UTF_8));
  }

  private static JsonNode decode(String header) {
    try {
      return Json.parse(new String(Base64.getUrlDecoder().decode(header), UTF_8), HEADER);
    } catch (IllegalArgumentException _) {
      throw ToolError.invalid("The header " + HEADER + " must be a JSON object in base64url.");
    }
  }

  @Override
  public boolean canBeAsked() {
    return answers.isPresent();
  }

  @Override
  public Optional<ObjectNode> ask(String key, String message, ObjectNode form) {
    if (answers.filter(given -> !given.has(key)).isPresent()) {
      open = new Question(key, message, form);
      throw waiting();
    }
    return answers.map(given -> given.get(key)).filter(JsonNode::isObject).map(JsonNode::asObject);
  }

  /** The question that stopped the handler, word for word, as the call's real result. */
  Optional<ErrorDocument> unanswered() {
    return Optional.ofNullable(open)
        .map(
            question -> {
              ErrorDocument.Problem plain = ErrorDocument.of(waiting()).error();
              JsonNode details = Json.object().set("question", Json.tree(question));
              return new ErrorDocument(
                  new ErrorDocument.Problem(
                      plain.code(), plain.message(), plain.requestId(), details));
            });
  }

  private static ToolError waiting() {
    return new ToolError(ErrorCode.CONFIRMATION_REQUIRED, "The call waits for the user's answer.");
  }
}
