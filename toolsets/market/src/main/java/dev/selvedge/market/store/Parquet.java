package dev.selvedge.market.store;

import static java.lang.Double.NaN;
import static java.lang.Double.isNaN;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.Texts;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Properties;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBChunkedResult;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBDriver;
import org.duckdb.DuckDBPreparedStatement;
import org.duckdb.DuckDBReadableVector;

/** Reads and writes Parquet through an in-memory DuckDB, which may install and load nothing. */
public final class Parquet implements AutoCloseable {
  private final DuckDBConnection database;

  Parquet() {
    Properties options = new Properties();
    options.setProperty("autoinstall_known_extensions", "false");
    options.setProperty("autoload_known_extensions", "false");
    options.setProperty("allow_community_extensions", "false");
    // Each query runs on its caller's thread; the callers work in parallel.
    options.setProperty("threads", "1");
    options.setProperty("memory_limit", "512MB");
    options.setProperty("temp_directory", "");
    options.setProperty(DuckDBDriver.JDBC_STREAM_RESULTS, "true");
    try {
      database = (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", options);
      try (Statement statement = database.createStatement()) {
        statement.execute("SET GLOBAL enable_external_file_cache = false");
      }
    } catch (SQLException e) {
      throw failure("start DuckDB", e);
    }
  }

  /** Spreads columns over a grid of minutes that starts at {@code origin}; NaN marks absence. */
  double[][] read(Path file, List<Column> columns, int origin, int length) {
    double[][] grid = new double[columns.size()][length];
    for (double[] column : grid) {
      Arrays.fill(column, NaN);
    }

    String query =
        "SELECT minute, "
            + columns.stream().map(it -> '"' + it.label() + '"').collect(Collectors.joining(", "))
            + " FROM read_parquet("
            + pattern(file)
            + ", hive_partitioning = false)";
    try (DuckDBConnection connection = database.duplicate();
        DuckDBPreparedStatement statement = connection.prepare(query);
        DuckDBChunkedResult result = statement.query()) {
      int[] places = new int[0];
      while (result.nextChunk()) {
        DuckDBDataChunkReader chunk = result.chunk();
        int rows = (int) chunk.rowCount();
        places = places.length < rows ? new int[rows] : places;
        DuckDBReadableVector minutes = chunk.vector(0);
        for (int row = 0; row < rows; row++) {
          places[row] = minutes.getInt(row) - origin;
        }
        for (int c = 0; c < grid.length; c++) {
          spread(chunk.vector(c + 1), places, rows, grid[c]);
        }
      }
    } catch (SQLException e) {
      throw failure("read stored market data", e);
    }
    return grid;
  }

  private static void spread(DuckDBReadableVector values, int[] places, int rows, double[] column) {
    for (int row = 0; row < rows; row++) {
      int at = places[row];
      if (at >= 0 && at < column.length) {
        column[at] = values.getDouble(row, NaN);
      }
    }
  }

  void write(Path file, DataKind kind, int origin, BitSet present, double[][] grid) {
    List<String> names = kind.columns().stream().map(it -> '"' + it.label() + '"').toList();
    try (DuckDBConnection connection = database.duplicate();
        Statement statement = connection.createStatement()) {
      statement.execute(
          "CREATE TEMP TABLE month (minute INTEGER, "
              + String.join(" DOUBLE, ", names)
              + " DOUBLE)");
      try (DuckDBAppender rows = connection.createAppender("temp", "main", "month")) {
        for (int at = present.nextSetBit(0); at >= 0; at = present.nextSetBit(at + 1)) {
          rows.beginRow().append(origin + at);
          for (double[] column : grid) {
            if (isNaN(column[at])) {
              rows.appendNull();
            } else {
              rows.append(column[at]);
            }
          }
          rows.endRow();
        }
      }
      statement.execute(
          "COPY month TO "
              + literal(file.toString())
              + " (FORMAT parquet, COMPRESSION zstd, PARQUET_VERSION v2, DICTIONARY_SIZE_LIMIT"
              + " 20000, WRITE_BLOOM_FILTER false)");
    } catch (SQLException e) {
      throw failure("write market data", e);
    }
  }

  /** Hands over a user's file as text: its column names, then each row while it is wanted. */
  public void readAsText(Path file, Predicate<List<String>> rows) {
    try (DuckDBConnection connection = database.duplicate();
        Statement statement = connection.createStatement()) {
      statement.execute("SET TimeZone = 'UTC'");
      try (ResultSet result =
          statement.executeQuery(
              "SELECT COLUMNS(*)::VARCHAR FROM read_parquet("
                  + pattern(file)
                  + ", hive_partitioning = false)")) {
        int width = result.getMetaData().getColumnCount();
        List<String> names = new ArrayList<>();
        for (int c = 1; c <= width; c++) {
          names.add(result.getMetaData().getColumnLabel(c));
        }
        boolean wanted = rows.test(names);
        while (wanted && result.next()) {
          List<String> cells = new ArrayList<>(width);
          for (int c = 1; c <= width; c++) {
            cells.add(requireNonNullElse(result.getString(c), ""));
          }
          wanted = rows.test(cells);
        }
      }
    } catch (SQLException e) {
      throw failure("read it as Parquet", e);
    }
  }

  /** DuckDB reads a path as a glob. */
  private static String pattern(Path file) {
    return literal(file.toAbsolutePath().toString().replaceAll("[\\[*?]", "[$0]"));
  }

  private static String literal(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  private static ToolError failure(String doing, SQLException cause) {
    String why = String.valueOf(cause.getMessage()).lines().findFirst().orElse("");
    if (why.contains("No space left on device")) {
      return ToolError.io(doing, new IOException("No space left on device", cause));
    }
    return new ToolError(
        ErrorCode.STORAGE, "Could not " + doing + ": " + Texts.shorten(why, 300), cause);
  }

  @Override
  public void close() {
    try {
      database.close();
    } catch (SQLException e) {
      throw failure("stop DuckDB", e);
    }
  }
}
