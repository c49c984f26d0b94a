package dev.selvedge.runtime.dispatch;

import dev.selvedge.api.Call;
import dev.selvedge.api.Caller;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Preview;
import dev.selvedge.api.Progress;
import dev.selvedge.api.Setting;
import dev.selvedge.api.TeamServer;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolReply;
import dev.selvedge.api.UserPrompter;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.runtime.secrets.ConfirmationCodes;
import dev.selvedge.runtime.trail.AuditRecord;
import dev.selvedge.runtime.trail.AuditTrail;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/** A call between its arrival and its event. */
final class ActiveCall implements Call {
  private static final Logger log = LoggerFactory.getLogger(ActiveCall.class);

  private final String requestId = ErrorDocument.newRequestId();
  private final Caller caller;
  private final Progress progress;
  private final UserPrompter person;
  private final Quotas quotas;
  private final ConfirmationCodes codes;
  private final String tool;
  private final AuditTrail trail;
  private final Clock clock;
  private final BiFunction<String, JsonNode, Result> nested;
  private volatile @Nullable Record facts;
  private final Supplier<Optional<TeamServer>> teamServer;
  private boolean relayed;

  ActiveCall(
      String tool,
      Caller caller,
      Progress progress,
      UserPrompter person,
      Quotas quotas,
      ConfirmationCodes codes,
      AuditTrail trail,
      Clock clock,
      Supplier<Optional<TeamServer>> teamServer,
      BiFunction<String, JsonNode, Result> nested) {
    this.teamServer = teamServer;
    this.nested = nested;
    this.tool = tool;
    this.trail = trail;
    this.clock = clock;
    this.quotas = quotas;
    this.codes = codes;
    this.person = person;
    this.caller = caller;
    this.progress = progress;
  }

  @Override
  public Caller caller() {
    return caller;
  }

  @Override
  public String requestId() {
    return requestId;
  }

  @Override
  public Progress progress() {
    return progress;
  }

  @Override
  public UserPrompter person() {
    return person;
  }

  @Override
  public Optional<Preview.Refusal> tryToConfirm(Preview preview) {
    if (preview.fallback() instanceof Preview.Flag flag && flag.given()) {
      return Optional.empty();
    }
    if (preview.fallback() instanceof Preview.Code code
        && code.given() != null
        && !code.given().isBlank()) {
      codes.consume(caller, code.request(), code.given());
      return Optional.empty();
    }
    UserPrompter.Answer answer = person.confirm(preview.question(), preview.scope());
    progress.checkCancelled();
    return switch (answer) {
      case YES -> Optional.empty();
      case NO -> Optional.of(new Preview.Refusal(true, null));
      case NOT_ASKED ->
          Optional.of(
              new Preview.Refusal(
                  false,
                  preview.fallback() instanceof Preview.Code code
                      ? codes.issue(caller, code.request())
                      : null));
    };
  }

  @Override
  public boolean spend(Setting<Integer> allowance) {
    return quotas.spend(caller, allowance);
  }

  @Override
  public <T> T metered(Supplier<T> work) {
    return quotas.metered(caller, work);
  }

  @Override
  public ToolReply callTool(String name, JsonNode arguments) {
    Result result = nested.apply(name, arguments).orThrow();
    return new ToolReply(result.text(), result.structured());
  }

  @Override
  public Optional<TeamServer> teamServer() {
    return teamServer.get();
  }

  @Override
  public void describeEvent(Record facts) {
    this.facts = facts;
  }

  @Override
  public void audit(Record step) {
    auditIfPossible(auditRecord("step", null, null, step));
  }

  @Override
  public void auditBeforeActing(Record change) {
    try {
      trail.write(auditRecord("step", null, null, change), true);
    } catch (ToolError e) {
      throw new ToolError(
          ErrorCode.STORAGE,
          "The change cannot be audited, so it was not made. " + e.getMessage(),
          e);
    }
  }

  void auditEnd(Result result, Duration taken) {
    auditIfPossible(
        result instanceof Result.Failure failure
            ? auditRecord(
                failure.code().name(), Texts.shorten(failure.text(), 500), taken.toMillis(), facts)
            : auditRecord("ok", null, taken.toMillis(), facts));
  }

  /** What is recorded here has been done, and must not be made to look undone. */
  private void auditIfPossible(AuditRecord entry) {
    try {
      trail.write(entry, false);
    } catch (ToolError e) {
      if (entry.error() == null) {
        log.warn("This call is missing from the audit trail. {}", e.getMessage());
      }
    }
  }

  private AuditRecord auditRecord(
      String outcome, @Nullable String error, @Nullable Long millis, @Nullable Record known) {
    return new AuditRecord(
        AuditRecord.VERSION,
        clock.instant(),
        requestId,
        caller.id(),
        caller.address(),
        caller.connection(),
        caller.surface(),
        tool,
        outcome,
        error,
        millis,
        known == null ? null : Redactor.redactAll(Json.tree(known)));
  }

  /** Notes that a team server does the work, and keeps the event. */
  void markRelayed() {
    relayed = true;
  }

  boolean isRelayed() {
    return relayed;
  }

  Optional<Record> facts() {
    return Optional.ofNullable(facts);
  }
}
