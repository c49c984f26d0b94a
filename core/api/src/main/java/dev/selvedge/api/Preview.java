package dev.selvedge.api;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A change that needs the user's consent, for {@link Call#confirm}.
 *
 * @param question says what will happen, since a yes holds only for these very words
 * @param fallback how consent can be given where nobody can be asked
 * @param scope see {@link UserPrompter#confirm(String, String)}
 */
public record Preview(String question, Fallback fallback, String scope) {
  /**
   * How long a confirmation code works. It works once, for one request and caller, in any process.
   */
  public static final Duration CODE_LIFETIME = Duration.ofMinutes(10);

  /** Another form of consent than an answer. */
  public sealed interface Fallback {}

  /** Only the user's own answer counts, and never a model's word for it. */
  public record AnswerOnly(String advice) implements Fallback {}

  /** A flag of the call, which {@code advice} tells the caller to add. */
  public record Flag(boolean given, String advice) implements Fallback {}

  /**
   * A code that an earlier call of the same request was given.
   *
   * @param request text that differs whenever what would happen does; it is not stored
   */
  public record Code(@Nullable String given, String request) implements Fallback {}

  /**
   * Consent was not given.
   *
   * @param declined whether the user said no, and was not merely out of reach
   * @param code what to repeat the call with, if its fallback is a code
   */
  public record Refusal(boolean declined, @Nullable String code) {}

  public static Preview answerOnly(String question, String advice) {
    return new Preview(question, new AnswerOnly(advice), "");
  }

  public static Preview orFlag(String question, boolean given, String advice) {
    return new Preview(question, new Flag(given, advice), "");
  }

  public static Preview orCode(String question, @Nullable String given, String request) {
    return new Preview(question, new Code(given, request), "");
  }

  public Preview withScope(String similar) {
    return new Preview(question, fallback, similar);
  }

  public ToolError error(Refusal refusal) {
    return switch (fallback) {
      case AnswerOnly only ->
          ToolError.forbidden(
              ("Nothing was done. This needs the user's consent, and "
                      + (refusal.declined()
                          ? "they declined. Do not try it another way. "
                          : "nobody can be asked. ")
                      + only.advice())
                  .strip());
      case Flag flag when !refusal.declined() ->
          required(question + "\nNothing was changed. " + flag.advice());
      case Code _ when !refusal.declined() ->
          required(
              question + "\nNothing was changed. Repeat it with --confirmation " + refusal.code());
      case Flag _, Code _ -> required("Nothing was changed, since the user declined.");
    };
  }

  private static ToolError required(String message) {
    return new ToolError(ErrorCode.CONFIRMATION_REQUIRED, message);
  }
}
