package dev.selvedge.runtime.db;

import dev.selvedge.api.ToolError;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;

/** Removes the traces of deleted rows from the database's files, at once or at the next chance. */
public record DeletedDataEraser(Supplier<JdbcDatabase> database) {
  /** Returns whether no trace is left. See {@link Dialect#eraseDeleted} for {@code brief}. */
  public boolean erase(boolean brief) {
    long request =
        database
            .get()
            .write(sql -> sql.number("INSERT INTO pending_erasure DEFAULT VALUES RETURNING id"));
    try {
      if (!database.get().eraseDeleted(brief)) {
        return false;
      }
    } catch (ToolError e) {
      LoggerFactory.getLogger(DeletedDataEraser.class)
          .warn("Deleted records were not overwritten yet. {}", e.getMessage());
      return false;
    }
    database.get().update("DELETE FROM pending_erasure WHERE id <= ?", request);
    return true;
  }

  /** Finishes what earlier erasures left. */
  public void catchUp() {
    if (database.get().number("SELECT count(*) FROM pending_erasure") > 0) {
      erase(false);
    }
  }
}
