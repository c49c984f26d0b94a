package dev.selvedge.market.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.testkit.Fuzzing;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Any file is imported, or is left out with a reason. */
public class TableFuzzTest {
  public static void fuzzerTestOneInput(byte[] input) {
    try (Spool spool = new Spool(Path.of(System.getProperty("java.io.tmpdir")))) {
      Origin origin = new Origin(Path.of("ABC.csv"), "ABC.csv", Hints.NONE);
      List<Spool.Table> tables =
          new TableReader(origin, spool, new Findings(), Progress.NONE)
              .read(
                  table ->
                      Csv.read(
                          new ByteArrayInputStream(input),
                          table.notation::separatedBy,
                          table::accept));
      for (Spool.Table table : tables) {
        table.forEach(
            rows -> {
              for (int row = 0; row < rows.size(); row++) {
                for (int column = 0; column < table.kind.columns().size(); column++) {
                  assertThat(rows.value(row, column)).isNotInfinite();
                }
              }
            });
      }
    } catch (ToolError refusal) {
      assertThat(refusal.code()).isIn(ErrorCode.VALIDATION, ErrorCode.TOO_LARGE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Test
  void storedInputsPass() throws Exception {
    Fuzzing.replay(getClass(), TableFuzzTest::fuzzerTestOneInput);
  }
}
