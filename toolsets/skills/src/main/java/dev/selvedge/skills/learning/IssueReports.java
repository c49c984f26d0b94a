package dev.selvedge.skills.learning;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Range;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.Untrusted;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.api.db.Sql;
import dev.selvedge.formats.json.JsonShape;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.CredentialRedactor;
import dev.selvedge.formats.text.Texts;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes reports about Selvedge itself, and shows them to the operator. They go nowhere else. */
public final class IssueReports {
  private static final int MAX_A_DAY = 100;
  private static final int DEFAULT_LIMIT = 50;

  enum Kind {
    BUG,
    WRONG_SKILL,
    SETUP,
    IDEA
  }

  record Input(
      @Doc("What sort of report it is") @Positional("KIND") Kind kind,
      @Doc("What happened or what would help, with nothing private in it")
          @Positional(value = "MESSAGE", words = true)
          @Range(min = 1, max = 2000)
          String message,
      @Doc("The call that it is about") @Range(max = 100) @Nullable String requestId,
      @Doc("An e-mail address, only if the user gave one for this") @Range(max = 200)
          @Nullable String contact) {}

  record Receipt(@Doc("The report's number") long id) {}

  record Listing(
      @Doc("How many to list; 50 by default") @Range(min = 1, max = 10_000)
          @Nullable Integer limit) {}

  record Issue(
      @Doc("The report's number") long id,
      @Doc("When it came") Instant at,
      @Doc("Who sent it") String caller,
      @Doc("What sort of report it is") Kind kind,
      @Doc("What it says") @Untrusted String message,
      @Doc("The call that it is about") @Untrusted @Nullable String requestId,
      @Doc("Whom to answer") @Untrusted @Nullable String contact) {}

  record Issues(@Doc("Newest first") List<Issue> reports) {}

  private final ToolsetContext context;

  public IssueReports(ToolsetContext context) {
    this.context = context;
  }

  public List<Tool<?, ?>> tools() {
    return List.of(
        Tool.named("report_issue", Input.class, Receipt.class)
            .description(
                "Reports a bug, a wrong search result, a set-up problem or an idea to this"
                    + " Selvedge's operator. Credentials are removed, and the report stays on this"
                    + " installation.")
            .effect(Effect.WRITE)
            .role(Role.READER)
            .traits(Trait.ANONYMOUS)
            .command(
                "skills report",
                "Leave a report for this Selvedge's operator.",
                "skills report wrong_skill a search for slides offered a PDF skill")
            .text(receipt -> "Stored report " + receipt.id() + " for the operator.")
            .handler(
                (input, call) -> context.database().write(sql -> store(sql, input, call.caller()))),
        Tool.named("list_issue_reports", Listing.class, Issues.class)
            .description("Lists the reports that callers have left.")
            .effect(Effect.READ)
            .role(Role.ADMIN)
            .traits(Trait.NOT_FOR_MODELS)
            .command(
                "skills reports",
                "Read the reports that callers have left.",
                "skills reports --limit 10")
            .view(IssueReports::view)
            .handler((input, _) -> list(input)));
  }

  private Receipt store(Sql sql, Input input, Caller caller) {
    Instant now = context.clock().instant();
    if (sql.number(
            "SELECT count(*) FROM skill_issue WHERE caller = ? AND at > ?",
            caller.id(),
            now.minus(Duration.ofDays(1)))
        >= MAX_A_DAY) {
      throw new ToolError(
          ErrorCode.RATE_LIMITED,
          "You have sent " + MAX_A_DAY + " reports in a day, which is the limit. Try tomorrow.");
    }
    return new Receipt(
        sql.number(
            "INSERT INTO skill_issue (caller, kind, message, request_id, contact, at) VALUES (?, ?,"
                + " ?, ?, ?, ?) RETURNING id",
            caller.id(),
            input.kind(),
            clean(input.message()),
            clean(input.requestId()),
            clean(input.contact()),
            now));
  }

  private Issues list(Listing input) {
    return new Issues(
        context
            .database()
            .list(
                "SELECT * FROM skill_issue ORDER BY id DESC LIMIT ?",
                row ->
                    new Issue(
                        row.number("id"),
                        row.instant("at"),
                        row.text("caller"),
                        row.choice("kind", Kind.class),
                        row.text("message"),
                        row.textOrNull("request_id"),
                        row.textOrNull("contact")),
                requireNonNullElse(input.limit(), DEFAULT_LIMIT)));
  }

  private static @Nullable String clean(@Nullable String text) {
    return text == null ? null : CredentialRedactor.redact(ControlCodes.oneLine(text));
  }

  private static View view(Issues issues) {
    View view = new View();
    for (Issue issue : issues.reports()) {
      String details =
          Stream.of(
                  Texts.head(issue.at().toString(), 16),
                  issue.caller(),
                  issue.requestId(),
                  issue.contact())
              .filter(Objects::nonNull)
              .collect(joining("  "));
      view.line(
              Tone.STRONG.of(issue.id() + " " + JsonShape.nameOf(issue.kind()) + "  "),
              Tone.FAINT.of(details))
          .indented(2, Tone.PLAIN.of(issue.message()));
    }
    return issues.reports().isEmpty() ? view.line("There are no reports.") : view;
  }
}
