package dev.selvedge.runtime;

import dev.selvedge.api.BuiltInSkill;
import dev.selvedge.api.Environment;
import dev.selvedge.api.LanguageModel;
import dev.selvedge.api.Lazy;
import dev.selvedge.api.RateLimiter;
import dev.selvedge.api.Secrets;
import dev.selvedge.api.Setting;
import dev.selvedge.api.SettingsFile;
import dev.selvedge.api.Toolset;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.db.Database;
import dev.selvedge.api.db.Migration;
import dev.selvedge.api.web.SignInGate;
import dev.selvedge.api.web.SignInLinks;
import dev.selvedge.runtime.admin.CoreToolset;
import dev.selvedge.runtime.backup.HomeStorage;
import dev.selvedge.runtime.backup.MoveDatabase;
import dev.selvedge.runtime.backup.PendingRestore;
import dev.selvedge.runtime.db.DatabaseEngines;
import dev.selvedge.runtime.db.Dialect;
import dev.selvedge.runtime.db.JdbcDatabase;
import dev.selvedge.runtime.db.Migrator;
import dev.selvedge.runtime.dispatch.Dispatcher;
import dev.selvedge.runtime.dispatch.Quotas;
import dev.selvedge.runtime.dispatch.SharedRateLimiter;
import dev.selvedge.runtime.events.EventLog;
import dev.selvedge.runtime.home.Home;
import dev.selvedge.runtime.home.Permissions;
import dev.selvedge.runtime.home.Settings;
import dev.selvedge.runtime.profile.OpenHome;
import dev.selvedge.runtime.secrets.ConfirmationCodes;
import dev.selvedge.runtime.secrets.SecretStore;
import dev.selvedge.runtime.trail.AuditTrail;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.function.Function;

/**
 * A running Selvedge: one home and its toolsets. Starting it opens no database, unless a restore
 * was cut short.
 */
public final class Core implements OpenHome {
  private final Environment environment;
  private final Home home;
  private final Settings settings;
  private final Lazy<JdbcDatabase> database = new Lazy<>(this::openDatabase);
  private final SequencedMap<String, Toolset> toolsets = new LinkedHashMap<>();
  private final EventLog events = new EventLog(database);
  private final Quotas quotas;
  private final SecretStore secrets;
  private final Dispatcher dispatcher;

  public Core(Environment environment, Home home, List<NamedToolset> parts) {
    this.environment = environment;
    this.home = home;
    this.settings = new Settings(home.settingsFile(), environment, () -> ofAll(Toolset::settings));
    Permissions.restrict(home, environment);
    PendingRestore.recover(home, () -> DatabaseEngines.of(home, settings, environment));
    this.secrets = new SecretStore(home, environment, database);
    for (NamedToolset part : parts) {
      toolsets.put(part.name(), part.factory().apply(new Context(part.name())));
    }
    HomeStorage storage =
        new HomeStorage(
            environment,
            home,
            settings,
            database,
            this::schemas,
            this::usersRows,
            toolsets::values);
    AuditTrail trail = new AuditTrail(home, settings, database, environment);
    toolsets.put(
        CoreToolset.NAME,
        new CoreToolset(
            storage,
            secrets,
            trail,
            this::dispatcher,
            other -> new Core(environment, other, parts),
            toolsets));
    this.quotas = new Quotas(database, settings, environment.clock());
    this.dispatcher =
        new Dispatcher(
            toolsets,
            events,
            trail,
            quotas,
            new ConfirmationCodes(database, secrets, environment.clock()),
            environment.clock(),
            storage::refuseIfNewer);
  }

  /** A core on the home that the environment names. */
  public static Core start(Environment environment, NamedToolset... parts) {
    return new Core(environment, Home.locate(environment, null), List.of(parts));
  }

  @Override
  public Dispatcher dispatcher() {
    return dispatcher;
  }

  public EventLog events() {
    return events;
  }

  public Quotas quotas() {
    return quotas;
  }

  public Home home() {
    return home;
  }

  public Settings settings() {
    return settings;
  }

  public Environment environment() {
    return environment;
  }

  @Override
  public Database database() {
    return database.get();
  }

  @Override
  public Secrets secrets() {
    return secrets;
  }

  @Override
  public void close() {
    toolsets.sequencedValues().reversed().forEach(Toolset::close);
    database.ifMade(JdbcDatabase::close);
  }

  private JdbcDatabase openDatabase() {
    home.create();
    Permissions.prepare(home, environment);
    Dialect engine = DatabaseEngines.of(home, settings, environment);
    JdbcDatabase opened =
        engine.isRemote()
            ? new JdbcDatabase(engine)
            : new JdbcDatabase(engine, () -> MoveDatabase.refuseIfMoved(home, settings));
    try {
      new Migrator(opened).migrate(schemas());
      return opened;
    } catch (RuntimeException e) {
      opened.close();
      throw e;
    }
  }

  private Map<String, List<Migration>> schemas() {
    Map<String, List<Migration>> schemas = new LinkedHashMap<>();
    toolsets.forEach((name, toolset) -> schemas.put(name, toolset.migrations()));
    return schemas;
  }

  private Map<String, String> usersRows() {
    Map<String, String> conditions = new LinkedHashMap<>();
    toolsets.values().forEach(toolset -> conditions.putAll(toolset.usersRows()));
    return conditions;
  }

  private <T> List<T> ofAll(Function<Toolset, List<T>> contribution) {
    return toolsets.values().stream()
        .flatMap(toolset -> contribution.apply(toolset).stream())
        .toList();
  }

  private final class Context implements ToolsetContext {
    private final String name;

    Context(String name) {
      this.name = name;
    }

    @Override
    public Database database() {
      return database.get();
    }

    @Override
    public <T> T setting(Setting<T> setting) {
      return settings.get(setting);
    }

    @Override
    public SettingsFile settingsFile() {
      return settings;
    }

    @Override
    public Path home() {
      return home.folder();
    }

    @Override
    public List<String> toolsetNames() {
      return List.copyOf(toolsets.keySet());
    }

    @Override
    public List<String> configuredToolsets() {
      return dispatcher.registry().chooseToolsets(List.of());
    }

    @Override
    public boolean isDeclaredTool(String tool) {
      return dispatcher.registry().declares(tool);
    }

    @Override
    public String nameOf(String caller) {
      return toolsets.values().stream()
          .flatMap(toolset -> toolset.nameOf(caller).stream())
          .findFirst()
          .orElse(caller);
    }

    @Override
    public Optional<LanguageModel> languageModel() {
      return toolsets.values().stream()
          .filter(LanguageModel.class::isInstance)
          .map(LanguageModel.class::cast)
          .filter(LanguageModel::isChosen)
          .findFirst();
    }

    @Override
    public Optional<SignInGate> signInGate() {
      return toolsets.values().stream()
          .filter(SignInGate.class::isInstance)
          .map(SignInGate.class::cast)
          .findFirst();
    }

    @Override
    public SignInLinks signInLinks() {
      return toolsets.values().stream()
          .filter(SignInLinks.class::isInstance)
          .map(SignInLinks.class::cast)
          .findFirst()
          .orElse(SignInLinks.NONE);
    }

    @Override
    public Path folder() {
      return home.folder().resolve(name);
    }

    @Override
    public Environment environment() {
      return environment;
    }

    @Override
    public Secrets secrets() {
      return secrets;
    }

    @Override
    public RateLimiter rateLimiter() {
      return new SharedRateLimiter(database, environment.clock());
    }

    @Override
    public List<BuiltInSkill> builtInSkills() {
      return ofAll(Toolset::builtInSkills);
    }
  }
}
