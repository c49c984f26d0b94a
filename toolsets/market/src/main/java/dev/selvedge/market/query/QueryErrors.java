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
    BAR_SIZE_UNSUPPORTED,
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

  /** The same refusal for someone at a page, who has no use for codes and the names of tools. */
  public static ToolError forPerson(ToolError error) {
    String plain =
        String.valueOf(error.getMessage())
            .replaceAll(
                "(?m)^[A-Z_]+ at (feature\\.|identity\\.|times\\.)?| Call \\w+\\.| prepare_study"
                    + " writes one\\.| Pass it as .*| Use run_scan\\.",
                "");
    return plain.equals(error.getMessage()) ? error : new ToolError(error.code(), plain, error);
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
