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
    try (RowSpool spool = new RowSpool(Path.of(System.getProperty("java.io.tmpdir")))) {
      TableOrigin origin = new TableOrigin(Path.of("ABC.csv"), "ABC.csv", ImportOptions.NONE);
      List<RowSpool.Table> tables =
          new TableReader(origin, spool, new ImportNotices(), Progress.NONE)
              .read(
                  table ->
                      Csv.read(
                          new ByteArrayInputStream(input),
                          table.notation::separatedBy,
                          table::accept));
      for (RowSpool.Table table : tables) {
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
