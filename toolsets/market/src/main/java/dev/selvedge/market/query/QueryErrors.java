package dev.selvedge.market.query;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Collects all that is wrong with a request, so that one refusal can name it all. */
public final class QueryErrors {
  /** The research contract's codes, which are written in capitals. */
  public enum Code {
    INVALID_DOCUMENT,
    UNSUPPORTED_VERSION,
    UNSUPPORTED_FIELD,
    UNSUPPORTED_FEATURE,
    UNSUPPORTED_OPERATOR,
    INVALID_VALUE,
    OUTCOME_IN_PREDICATE,
    UNKNOWN_SYMBOL,
    DATA_NOT_IMPORTED,
    LIMIT_EXCEEDED,
    INVALID_CURSOR,
    COHORT_SEQUENCE_UNSUPPORTED,
    RESEARCH_ALLOWANCE_EXHAUSTED
  }

  record Fault(String code, String message, String field) {}

  record Details(List<Fault> errors) {}

  private static final int MOST = 20;

  private final List<Fault> found = new ArrayList<>();

  public static ToolError refusal(Code code, String field, String message) {
    QueryErrors faults = new QueryErrors();
    faults.add(code, field, message);
    return faults.error();
  }

  public void add(Code code, String field, String message) {
    if (found.size() < MOST) {
      found.add(new Fault(code.name(), Texts.shorten(message, 400), Texts.shorten(field, 80)));
    }
  }

  public void refuseIfAny() {
    if (!found.isEmpty()) {
      throw error();
    }
  }

  private ToolError error() {
    return ToolError.invalid(
            found.stream()
                .map(it -> it.code() + " at " + it.field() + ": " + it.message())
                .collect(Collectors.joining("\n")))
        .withDetails(new Details(List.copyOf(found)));
  }
}
