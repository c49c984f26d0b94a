package dev.selvedge.apps.store;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.db.Row;
import dev.selvedge.apps.config.AppConfig;
import dev.selvedge.apps.config.AppConfigChange;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.DidYouMean;
import dev.selvedge.formats.text.Texts;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes applications. Environment values are stored sealed, and opened only on request.
 */
public final class Applications {
  private static final String CURRENT =
      "SELECT a.id, a.folder, a.document, a.storage, a.in_place, a.stopped, a.observed, r.* FROM"
          + " app a JOIN app_release r ON r.app = a.id AND r.version = a.version";
  private static final String SEAL = "application environment";

  private record Values(Map<String, String> env) {}

  private final ToolsetContext context;

  public Applications(ToolsetContext context) {
    this.context = context;
  }

  public List<Application> all() {
    return context.database().list(CURRENT + " ORDER BY a.name", Applications::application);
  }

  /** A number that moves whenever any application is made, changed or deleted. */
  public String revision() {
    return context
        .database()
        .first(
            "SELECT count(*) AS apps, sum(version) AS versions, max(id) AS newest FROM app",
            row -> row.number("apps") + " " + row.number("versions") + " " + row.number("newest"))
        .orElseThrow();
  }

  public Optional<Application> find(String nameOrId) {
    long id = nameOrId.matches("\\d{1,18}") ? Long.parseLong(nameOrId) : -1;
    return context
        .database()
        .first(
            CURRENT + " WHERE lower(a.name) = lower(?) OR a.id = ?",
            Applications::application,
            nameOrId,
            id);
  }

  public Application get(String nameOrId) {
    return find(nameOrId.strip())
        .orElseThrow(
            () ->
                ToolError.notFound(
                    "No application is named '"
                        + Texts.shorten(nameOrId, 80)
                        + "'."
                        + DidYouMean.suggest(
                            nameOrId,
                            context
                                .database()
                                .list("SELECT name FROM app", row -> row.text("name")))
                        + " list_applications, or `selvedge app list`, names them."));
  }

  /** Newest first. */
  public List<Release> releases(long app, int limit) {
    return context
        .database()
        .list(
            "SELECT * FROM app_release WHERE app = ? ORDER BY version DESC LIMIT ?",
            Applications::release,
            app,
            limit);
  }

  public Optional<Release> release(long app, long version) {
    return context
        .database()
        .first(
            "SELECT * FROM app_release WHERE app = ? AND version = ?",
            Applications::release,
            app,
            version);
  }

  /** A release's document with its real environment values. */
  public AppConfig reveal(long app, Release release) {
    String stored =
        context
            .database()
            .first(
                "SELECT sealed_env FROM app_release WHERE app = ? AND version = ?",
                row -> row.text("sealed_env"),
                app,
                release.version())
            .orElseThrow(() -> ToolError.conflict("The application has just been deleted."));
    return release.config().withEnv(Json.read(open(stored), Values.class).env());
  }

  /** Runs a change against a state that no one else can move meanwhile. */
  public <T> T exclusively(Supplier<T> change) {
    return context.database().write(_ -> change.get());
  }

  /**
   * A name like the application's that no other one's code and data have. One that was deleted
   * leaves its volumes under it.
   */
  public String storageFor(String name) {
    String plain =
        name.toLowerCase(Locale.ROOT)
            .replace('.', '-')
            .replaceAll("[_-]{2,}", "-")
            .replaceFirst("[_-]$", "");
    Set<String> taken =
        all().stream()
            .map(application -> application.location().storage())
            .collect(Collectors.toSet());
    return Stream.iterate(1, n -> n + 1)
        .map(n -> n == 1 ? plain : plain + "-" + n)
        .filter(free -> !taken.contains(free))
        .findFirst()
        .orElseThrow();
  }

  public void relocate(long id, Location location) {
    context
        .database()
        .update(
            "UPDATE app SET folder = ?, document = ? WHERE id = ?",
            location.folder(),
            location.document(),
            id);
  }

  public Application create(AppConfig config, Location location, @Nullable Code code, String by) {
    return exclusively(
        () -> {
          checkUnique(-1, config);
          long id =
              context
                  .database()
                  .number(
                      "INSERT INTO app (name, folder, document, storage, in_place, version,"
                          + " stopped) VALUES (?, ?, ?, ?, ?, 1, 0) RETURNING id",
                      config.name(),
                      location.folder(),
                      location.document(),
                      location.storage(),
                      location.inPlace());
          return store(id, 1, 1, config, code, Release.Kind.CREATE, by, List.of());
        });
  }

  /** Call within {@link #exclusively}, on the application as read there. */
  public Application advance(
      Application from,
      AppConfig config,
      @Nullable Code code,
      long launch,
      Release.Kind kind,
      String by,
      List<AppConfigChange> changes) {
    long version = from.release().version() + 1;
    boolean stopped =
        kind == Release.Kind.STOP || (from.stopped() && kind != Release.Kind.REDEPLOY);
    checkUnique(from.id(), config);
    context
        .database()
        .update(
            "UPDATE app SET name = ?, version = ?, stopped = ? WHERE id = ?",
            config.name(),
            version,
            stopped,
            from.id());
    return store(from.id(), version, launch, config, code, kind, by, changes);
  }

  private Application store(
      long id,
      long version,
      long launch,
      AppConfig config,
      @Nullable Code code,
      Release.Kind kind,
      String by,
      List<AppConfigChange> changes) {
    context
        .database()
        .update(
            "INSERT INTO app_release (app, version, launch, code, config, sealed_env, story,"
                + " standing) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            id,
            version,
            launch,
            code == null ? null : Json.compact(code),
            Json.compact(config.hidden().tree()),
            context.secrets().seal(SEAL, Json.compact(new Values(config.env()))),
            Json.compact(new Release.Story(kind, by, context.clock().instant(), changes)),
            Release.Standing.UNPROVEN);
    return get(String.valueOf(id));
  }

  /** Refuses a name or hostname that another has. A new application has no id, and passes -1. */
  public void checkUnique(long id, AppConfig config) {
    if (find(config.name()).filter(other -> other.id() != id).isPresent()) {
      throw ToolError.conflict(
          "An application is already named '"
              + config.name()
              + "'. Change it with `selvedge app apply`, or choose another name.");
    }
    for (Application other : config.hostnames().isEmpty() ? List.<Application>of() : all()) {
      other.config().hostnames().stream()
          .filter(
              taken ->
                  other.id() != id && config.hostnames().stream().anyMatch(taken::equalsIgnoreCase))
          .findFirst()
          .ifPresent(
              taken -> {
                throw ToolError.conflict(
                    "The hostname "
                        + taken
                        + " belongs to '"
                        + other.config().name()
                        + "'. Remove it there first.");
              });
    }
  }

  public void delete(long id) {
    context.database().update("DELETE FROM app WHERE id = ?", id);
  }

  public void observe(long id, ReleaseStatus observation) {
    context
        .database()
        .update("UPDATE app SET observed = ? WHERE id = ?", Json.compact(observation), id);
  }

  public void judge(
      long id, long version, Release.Standing standing, @Nullable ReleaseProblem failure) {
    context
        .database()
        .update(
            "UPDATE app_release SET standing = ?, failure = ? WHERE app = ? AND version = ?",
            standing,
            failure == null ? null : Json.compact(failure),
            id,
            version);
  }

  /** A release's own variables and those from secrets. */
  public Map<String, String> variablesOf(AppConfig revealed) {
    Map<String, String> variables = new HashMap<>(revealed.env());
    revealed
        .secrets()
        .forEach((variable, name) -> variables.put(variable, context.secrets().require(name)));
    return variables;
  }

  /** Notes the variables that a workload is about to be given. */
  public void rememberValues(long id, Map<String, String> variables) {
    context
        .database()
        .change(
            sql ->
                variables.forEach(
                    (name, value) -> {
                      String text = Json.compact(new Values(Map.of(name, value)));
                      sql.update(
                          "INSERT INTO app_hidden_value (app, fingerprint, sealed) SELECT id, ?, ?"
                              + " FROM app WHERE id = ? ON CONFLICT DO NOTHING",
                          context.secrets().fingerprint(SEAL, text),
                          context.secrets().seal(SEAL, text),
                          id);
                    }));
  }

  public EnvValueRedactor maskFor(long id) {
    Set<String> fromSecrets =
        releases(id, Integer.MAX_VALUE).stream()
            .flatMap(release -> release.config().secrets().keySet().stream())
            .collect(Collectors.toSet());
    return new EnvValueRedactor(
        context
            .database()
            .list(
                "SELECT sealed FROM app_hidden_value WHERE app = ?", row -> row.text("sealed"), id)
            .stream()
            .flatMap(stored -> Json.read(open(stored), Values.class).env().entrySet().stream())
            .filter(
                variable ->
                    fromSecrets.contains(variable.getKey())
                        || EnvValueRedactor.maybeSecret(variable.getKey(), variable.getValue()))
            .toList());
  }

  private String open(String stored) {
    return context
        .secrets()
        .unseal(SEAL, stored)
        .orElseThrow(
            () ->
                new ToolError(
                    ErrorCode.STORAGE,
                    "The application's environment was sealed with another home key. Restore"
                        + " home.key."));
  }

  private static Application application(Row row) {
    String observed = row.textOrNull("observed");
    return new Application(
        row.number("id"),
        new Location(
            row.text("folder"), row.text("document"), row.text("storage"), row.flag("in_place")),
        row.flag("stopped"),
        release(row),
        observed == null ? null : Json.read(observed, ReleaseStatus.class));
  }

  private static Release release(Row row) {
    String failure = row.textOrNull("failure");
    return new Release(
        row.number("version"),
        row.number("launch"),
        Json.read(row.text("config"), AppConfig.class),
        row.textOrNull("code") == null ? null : Json.read(row.text("code"), Code.class),
        Json.read(row.text("story"), Release.Story.class),
        row.choice("standing", Release.Standing.class),
        failure == null ? null : Json.read(failure, ReleaseProblem.class));
  }
}
