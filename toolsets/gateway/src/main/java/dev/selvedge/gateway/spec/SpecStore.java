package dev.selvedge.gateway.spec;

import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.db.Database;
import dev.selvedge.api.db.Sql;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.json.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Keeps each API's compiled spec in the database, under a name for its owner. */
public final class SpecStore {
  private final ToolsetContext context;
  private final Map<String, Spec> open = new ConcurrentHashMap<>();

  public SpecStore(ToolsetContext context) {
    this.context = context;
  }

  /** Costs one query when the spec is open already, and notices another process's refresh. */
  public Optional<Spec> find(String owner) {
    Database database = context.database();
    return database
        .first("SELECT id FROM gateway_spec WHERE owner = ?", row -> row.text("id"), owner)
        .map(
            id -> {
              Spec known = open.get(owner);
              if (known == null || !known.id().equals(id)) {
                known =
                    database
                        .read(
                            sql ->
                                sql.first(
                                    "SELECT id, facts FROM gateway_spec WHERE owner = ?",
                                    row ->
                                        new Spec(
                                            database,
                                            row.text("id"),
                                            Json.read(row.text("facts"), SpecCompiler.Facts.class)),
                                    owner))
                        .orElseThrow(() -> ToolError.conflict("The API has just been removed."));
                open.put(owner, known);
              }
              return known;
            });
  }

  /** Replaces the owner's spec in one transaction, together with whatever {@code also} does. */
  public Spec store(String owner, SpecText text, Consumer<Sql> also) {
    String id = Sha256.of(owner + "\n" + text.text()).substring(0, 32);
    SpecCompiler.Compiled compiled = SpecCompiler.compile(text);
    List<String> details = compiled.operations().stream().map(Json::compact).toList();
    context
        .database()
        .change(
            sql -> {
              remove(owner);
              sql.update(
                  "INSERT INTO gateway_spec (id, owner, facts, read_at) VALUES (?, ?, ?, ?)",
                  id,
                  owner,
                  Json.compact(compiled.facts()),
                  context.clock().instant());
              for (int number = 0; number < details.size(); number++) {
                Operation operation = compiled.operations().get(number);
                sql.update(
                    "INSERT INTO gateway_operation (spec, number, method, path, summary, detail)"
                        + " VALUES (?, ?, ?, ?, ?, ?)",
                    id,
                    number,
                    operation.method(),
                    operation.path(),
                    operation.summary(),
                    details.get(number));
              }
              compiled
                  .definitions()
                  .forEach(
                      (ref, definition) ->
                          sql.update(
                              "INSERT INTO gateway_definition (spec, ref, definition) VALUES (?, ?,"
                                  + " ?)",
                              id,
                              ref,
                              Json.compact(definition)));
              also.accept(sql);
            });
    return find(owner).orElseThrow();
  }

  public void remove(String owner) {
    context.database().update("DELETE FROM gateway_spec WHERE owner = ?", owner);
  }

  public Set<String> ids() {
    return Set.copyOf(
        context.database().list("SELECT id FROM gateway_spec", row -> row.text("id")));
  }
}
