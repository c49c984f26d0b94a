package dev.selvedge.runtime.dispatch;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Tool;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.View;
import dev.selvedge.formats.json.Json;
import java.util.Optional;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;

/** How a call ended. */
public sealed interface Result {
  /** The output record or the error document, as JSON. */
  JsonNode structured();

  /** What a model reads. */
  String text();

  default Success orThrow() {
    return switch (this) {
      case Success success -> success;
      case Failure failure -> throw new ToolError(failure.code(), failure.text());
    };
  }

  /**
   * A call that has a result.
   *
   * @param output the redacted output record, never cut to a budget
   * @param shortfall why a command should print this result and still exit with a failure
   */
  record Success(
      String requestId,
      Object output,
      JsonNode structured,
      Supplier<String> wording,
      Supplier<View> view,
      Optional<ErrorDocument> shortfall)
      implements Result {
    @Override
    public String text() {
      return wording.get();
    }
  }

  /** A call that was refused, or failed. */
  record Failure(ErrorDocument document) implements Result {
    public ErrorCode code() {
      return document.code();
    }

    @Override
    public JsonNode structured() {
      return Json.tree(document);
    }

    @Override
    public String text() {
      return new OutputBudget(Tool.DEFAULT_BUDGET).fit(document.error().message());
    }
  }
}
