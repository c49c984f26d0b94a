package dev.selvedge.runtime.secrets;

import dev.selvedge.api.Caller;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Preview;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.db.Database;
import dev.selvedge.formats.text.RandomTokens;
import java.time.Clock;
import java.time.Instant;
import java.util.function.Supplier;

/** Keeps confirmation codes in the database, where spending one is a single atomic step. */
public final class ConfirmationCodes {
  private static final int CODE_BYTES = 8;

  private final Supplier<? extends Database> database;
  private final SecretStore secrets;
  private final Clock clock;

  public ConfirmationCodes(
      Supplier<? extends Database> database, SecretStore secrets, Clock clock) {
    this.database = database;
    this.secrets = secrets;
    this.clock = clock;
  }

  public String issue(Caller caller, String request) {
    String code = "ok-" + RandomTokens.hex(CODE_BYTES);
    database
        .get()
        .change(
            sql -> {
              sql.update("DELETE FROM confirmation WHERE expires_at <= ?", clock.instant());
              sql.update(
                  "INSERT INTO confirmation (code, caller, request, expires_at) VALUES (?, ?, ?,"
                      + " ?)",
                  hash(code),
                  caller.id(),
                  hash(request),
                  clock.instant().plus(Preview.CODE_LIFETIME));
            });
    return code;
  }

  public void consume(Caller caller, String request, String code) {
    String hashed = hash(code.strip());
    Instant now = clock.instant();
    // A clock that is set back must not lengthen a code's life. Replicas' clocks differ a little.
    Instant latest = now.plus(Preview.CODE_LIFETIME).plusSeconds(30);
    if (database
            .get()
            .update(
                "DELETE FROM confirmation WHERE code = ? AND caller = ? AND request = ? AND"
                    + " expires_at > ? AND expires_at <= ?",
                hashed,
                caller.id(),
                hash(request),
                now,
                latest)
        == 1) {
      return;
    }
    boolean forAnotherRequest =
        database
                .get()
                .number(
                    "SELECT count(*) FROM confirmation WHERE code = ? AND caller = ? AND expires_at"
                        + " > ? AND expires_at <= ?",
                    hashed,
                    caller.id(),
                    now,
                    latest)
            > 0;
    String why =
        forAnotherRequest
            ? "was given for a different request"
            : "is unknown, already used, or over "
                + Preview.CODE_LIFETIME.toMinutes()
                + " minutes old";
    throw new ToolError(
        ErrorCode.CONFIRMATION_REQUIRED,
        "That confirmation code "
            + why
            + ", so nothing was done. Call again without it to get a new preview.");
  }

  private String hash(String text) {
    return secrets.fingerprint("confirmation", text);
  }
}
