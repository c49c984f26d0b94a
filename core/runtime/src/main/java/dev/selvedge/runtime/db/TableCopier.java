package dev.selvedge.runtime.db;

import static java.util.stream.Collectors.joining;

import dev.selvedge.api.ToolError;
import dev.selvedge.api.db.Sql;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.json.JsonFactory;

/**
 * Copies whole tables to and from a form that either engine can load, within one transaction.
 *
 * <p>A table is JSON lines: the last id that it gave out, the names of its columns, then one array
 * for each row. Bytes are an array that holds their base64.
 */
public final class TableCopier {
  private static final int BATCH_ROWS = 500;
  private static final long BATCH_BYTES = 8 << 20;
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
          .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
          .build();

  private final Sql sql;
  private final Connection connection;
  private final Dialect dialect;

  /** {@code transaction} is what the database handed to a {@code read} or a {@code write}. */
  public TableCopier(JdbcDatabase database, Sql transaction) {
    this.sql = transaction;
    this.connection = ((JdbcSession) transaction).connection();
    this.dialect = database.dialect();
  }

  /** Every table, each after those that it refers to. */
  public List<String> names() {
    try {
      Set<String> all = new TreeSet<>();
      try (ResultSet tables =
          connection
              .getMetaData()
              .getTables(null, connection.getSchema(), "%", new String[] {"TABLE"})) {
        while (tables.next()) {
          all.add(tables.getString("TABLE_NAME"));
        }
      }
      SequencedSet<String> ordered = new LinkedHashSet<>();
      for (String table : List.copyOf(all)) {
        place(table, all, ordered);
      }
      return List.copyOf(ordered);
    } catch (SQLException e) {
      throw dialect.explain(e);
    }
  }

  private void place(String table, Set<String> unplaced, Set<String> ordered) throws SQLException {
    if (!unplaced.remove(table)) {
      return;
    }
    Set<String> parents = new TreeSet<>();
    try (ResultSet keys =
        connection.getMetaData().getImportedKeys(null, connection.getSchema(), table)) {
      while (keys.next()) {
        parents.add(keys.getString("PKTABLE_NAME"));
      }
    }
    for (String parent : parents) {
      place(parent, unplaced, ordered);
    }
    ordered.add(table);
  }

  public void drop(String table) {
    sql.update("DROP TABLE IF EXISTS " + quoted(table));
  }

  public boolean hasMoreRowsThan(String table, String condition, long count) {
    return sql.number(
            "SELECT 1 FROM " + quoted(table) + " WHERE " + condition + " LIMIT 1 OFFSET ?", count)
        > 0;
  }

  public void empty(String table) {
    sql.update("DELETE FROM " + quoted(table));
  }

  /** Returns the number of rows written. */
  public long write(String table, OutputStream out) throws IOException {
    long lastId = dialect.lastId(sql, table);
    try (JsonGenerator json = JSON.createGenerator(ObjectWriteContext.empty(), out);
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery("SELECT * FROM " + quoted(table))) {
      int width = rows.getMetaData().getColumnCount();
      json.writeNumber(lastId).writeRaw('\n').writeStartArray();
      for (int column = 1; column <= width; column++) {
        json.writeString(rows.getMetaData().getColumnName(column));
      }
      json.writeEndArray().writeRaw('\n');
      long count = 0;
      for (; rows.next(); count++) {
        json.writeStartArray();
        for (int column = 1; column <= width; column++) {
          writeCell(rows.getObject(column), json);
        }
        json.writeEndArray().writeRaw('\n');
      }
      return count;
    } catch (JacksonIOException e) {
      throw e.getCause();
    } catch (SQLException e) {
      throw dialect.explain(e);
    }
  }

  /** Adds what {@link #write} wrote, and returns the number of rows. */
  public long load(String table, InputStream in) {
    try (JsonParser json = JSON.createParser(ObjectReadContext.empty(), in)) {
      long lastId = json.nextLongValue(0);
      List<String> columns = new ArrayList<>();
      json.nextToken();
      while (json.nextToken() == JsonToken.VALUE_STRING) {
        columns.add(json.getString());
      }
      String insert =
          "INSERT INTO "
              + quoted(table)
              + columns.stream().map(TableCopier::quoted).collect(joining(",", " (", ") VALUES ("))
              + Sql.marks(columns.size())
              + ")";
      long count = 0;
      try (PreparedStatement statement = connection.prepareStatement(insert)) {
        long batchStart = 0;
        while (json.nextToken() == JsonToken.START_ARRAY) {
          for (int column = 1; json.nextToken() != JsonToken.END_ARRAY; column++) {
            statement.setObject(column, readCell(json));
          }
          statement.addBatch();
          long at = json.currentLocation().getByteOffset();
          if (++count % BATCH_ROWS == 0 || at - batchStart > BATCH_BYTES) {
            statement.executeBatch();
            batchStart = at;
          }
        }
        statement.executeBatch();
      }
      if (lastId > 0) {
        dialect.continueIds(sql, table, lastId);
      }
      return count;
    } catch (SQLException e) {
      throw dialect.explain(e);
    }
  }

  private static void writeCell(@Nullable Object cell, JsonGenerator json) {
    switch (cell) {
      case null -> json.writeNull();
      case byte[] bytes -> json.writeStartArray().writeBinary(bytes).writeEndArray();
      case Double number -> json.writeNumber(number.doubleValue());
      case Number number -> json.writeNumber(number.longValue());
      default -> json.writeString(cell.toString());
    }
  }

  private static @Nullable Object readCell(JsonParser json) {
    return switch (json.currentToken()) {
      case VALUE_NULL -> null;
      case VALUE_STRING -> json.getString();
      case VALUE_NUMBER_INT -> json.getLongValue();
      case VALUE_NUMBER_FLOAT -> json.getDoubleValue();
      case START_ARRAY -> {
        json.nextToken();
        byte[] bytes = json.getBinaryValue();
        json.nextToken();
        yield bytes;
      }
      case null, default ->
          throw ToolError.invalid("A table's copy holds something that is no value.");
    };
  }

  private static String quoted(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }
}
