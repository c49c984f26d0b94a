package dev.selvedge.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Environment;
import dev.selvedge.api.Surface;
import dev.selvedge.formats.json.Json;
import dev.selvedge.runtime.trail.AuditRecord;
import dev.selvedge.runtime.trail.AuditTrail;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AuditTrailTest {
  @Test
  void aTornRecordDoesNotTakeTheNextWithIt(@TempDir Path folder) throws IOException {
    try (Core core = Core.start(Environment.isolatedIn(folder))) {
      core.home().create();
      Files.writeString(core.home().folder().resolve("audit.jsonl"), "{\"version\":1,\"at\":\"20");
      AuditRecord entry =
          new AuditRecord(
              1,
              Instant.EPOCH,
              "req_1",
              "owner",
              null,
              "cli",
              Surface.CLI,
              "api_write",
              "ok",
              null,
              null,
              null);
      new AuditTrail(core.home(), core.settings(), core::database, core.environment())
          .write(entry, true);
      assertThat(
              core.dispatcher()
                  .call(Caller.owner(), "query_audit", Json.object())
                  .structured()
                  .findValuesAsString("request_id"))
          .containsExactly("req_1");
    }
  }
}
