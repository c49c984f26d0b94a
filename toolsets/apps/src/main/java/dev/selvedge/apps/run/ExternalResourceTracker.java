package dev.selvedge.apps.run;

import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.db.Row;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Notes what was made elsewhere before it is made, so that it is removed whenever its application
 * is.
 */
record ExternalResourceTracker(ToolsetContext context, String kind) {
  /** A name that no other home's applications have. */
  String nameOf(long app) {
    return "selvedge-"
        + context.secrets().fingerprint("application id", "").substring(0, 8)
        + "-"
        + app;
  }

  void add(long app) {
    context
        .database()
        .update(
            "INSERT INTO app_remote (app, kind) VALUES (?, ?) ON CONFLICT DO NOTHING", app, kind);
  }

  void removeAllBut(Set<Long> kept, Consumer<String> removeNamed) {
    for (long app :
        context
            .database()
            .list("SELECT app FROM app_remote WHERE kind = ?", Row::firstNumber, kind)) {
      if (!kept.contains(app)) {
        removeNamed.accept(nameOf(app));
        context.database().update("DELETE FROM app_remote WHERE app = ? AND kind = ?", app, kind);
      }
    }
  }
}
