package dev.selvedge.runtime.admin;

import dev.selvedge.api.Check;
import dev.selvedge.api.Job;
import dev.selvedge.api.Role;
import dev.selvedge.api.Setting;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Toolset;
import dev.selvedge.api.db.Database;
import dev.selvedge.api.db.Migration;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.runtime.backup.Backup;
import dev.selvedge.runtime.backup.Estate;
import dev.selvedge.runtime.backup.MoveDatabase;
import dev.selvedge.runtime.backup.ReplacedHomes;
import dev.selvedge.runtime.backup.Restore;
import dev.selvedge.runtime.db.Dialect;
import dev.selvedge.runtime.db.Engines;
import dev.selvedge.runtime.db.Eraser;
import dev.selvedge.runtime.dispatch.Dispatcher;
import dev.selvedge.runtime.dispatch.Quotas;
import dev.selvedge.runtime.events.EventTools;
import dev.selvedge.runtime.events.Forget;
import dev.selvedge.runtime.home.Home;
import dev.selvedge.runtime.home.Permissions;
import dev.selvedge.runtime.home.Settings;
import dev.selvedge.runtime.profile.OpenHome;
import dev.selvedge.runtime.profile.ProfileTools;
import dev.selvedge.runtime.secrets.SecretStore;
import dev.selvedge.runtime.trail.AuditTrail;
import dev.selvedge.runtime.trail.QueryAudit;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/** The core as a toolset, so that its tables, settings and commands take the ordinary road. */
public final class CoreToolset implements Toolset {
  public static final String NAME = "core";

  public static final Setting<Role> MODEL_ROLE =
      new Setting<>(
          "model_role",
          Role.class,
          Role.OPERATOR,
          "The role of a model that acts for you on this machine");

  private final Estate estate;
  private final Home home;
  private final Settings settings;
  private final Supplier<? extends Database> database;
  private final SecretStore secrets;
  private final AuditTrail trail;
  private final Supplier<Dispatcher> dispatcher;
  private final Function<Home, OpenHome> cores;
  private final Map<String, Toolset> toolsets;

  public CoreToolset(
      Estate estate,
      SecretStore secrets,
      AuditTrail trail,
      Supplier<Dispatcher> dispatcher,
      Function<Home, OpenHome> cores,
      Map<String, Toolset> toolsets) {
    this.estate = estate;
    this.home = estate.home();
    this.settings = estate.settings();
    this.database = estate.database();
    this.secrets = secrets;
    this.trail = trail;
    this.dispatcher = dispatcher;
    this.cores = cores;
    this.toolsets = toolsets;
  }

  @Override
  public List<Tool<?, ?>> tools() {
    Eraser eraser = new Eraser(estate.database());
    SettingTools config = new SettingTools(estate);
    ProfileTools profiles = new ProfileTools(estate.environment(), home, cores);
    SecretTools secret = new SecretTools(secrets, eraser);
    EventTools events = new EventTools(database, settings, estate.environment(), eraser);
    List<Tool<?, ?>> tools =
        new ArrayList<>(
            List.of(
                config.show(),
                config.get(),
                config.set(),
                config.unset(),
                config.path(),
                secret.set(),
                secret.list(),
                secret.delete(),
                new ListTools(dispatcher).tool(),
                new Doctor(toolsets).tool(),
                new Backup(estate).tool(),
                new Restore(estate).tool(),
                new MoveDatabase(estate).tool(),
                events.archive(),
                events.export(),
                new QueryAudit(trail).tool(),
                new Forget(estate, eraser, toolsets).tool(),
                ShowVersion.tool(toolsets.values())));
    tools.addAll(profiles.tools());
    return tools;
  }

  @Override
  public Map<String, String> commandGroups() {
    return Map.of(
        "config",
        "Show and change settings.",
        "database",
        "Move between database engines.",
        "events",
        "Archive and export the log of calls.",
        "profile",
        "Keep separate homes, and switch between them.",
        "secret",
        "Keep secrets, to be referred to by name.");
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(
        MODEL_ROLE,
        Engines.URL,
        EventTools.KEEP_DAYS,
        Quotas.METERED,
        AuditTrail.FILE,
        AuditTrail.SYSLOG,
        AuditTrail.DATABASE);
  }

  @Override
  public List<Migration> migrations() {
    return List.of(
        new Migration(CoreToolset.class, "1-core.sql"),
        new Migration(CoreToolset.class, "2-quotas-and-archive.sql"),
        new Migration(CoreToolset.class, "3-pace-and-audit.sql"),
        new Migration(CoreToolset.class, "4-clock-and-erasure.sql"));
  }

  @Override
  public List<Job> jobs() {
    return List.of(EventTools.ROTATION);
  }

  @Override
  public List<Check> checks() {
    List<Check> checks =
        new ArrayList<>(
            List.of(
                Check.ok("java", Runtime.version() + " in " + System.getProperty("java.home")),
                Doctor.attempt("settings", this::checkSettings),
                Doctor.attempt("database", this::checkDatabase),
                Doctor.attempt("secrets", this::checkSecrets)));
    if (Permissions.isOpenToOthers(home.folder())) {
      checks.add(
          Check.warning(
              "home",
              "Other users can enter "
                  + home.folder()
                  + ", which is shared or not yours. Give SELVEDGE_HOME a folder of its own."));
    }
    List<Path> copies = new ReplacedHomes(home).all();
    if (!copies.isEmpty()) {
      checks.add(
          Check.warning(
              "replaced",
              "What a restore replaced is kept in "
                  + copies.getFirst().getParent()
                  + " ("
                  + Units.count(copies.size(), "backup")
                  + "). Delete it when you are content."));
    }
    return checks;
  }

  private Check checkSecrets() {
    List<String> sealed = secrets.unopenable();
    return sealed.isEmpty()
        ? Check.ok(
            "secrets",
            Units.number(secrets.list().size()) + " stored, and the home's key opens each")
        : Check.failed(
            "secrets",
            "The home's key does not open "
                + Texts.shorten(String.join(", ", sealed), 200)
                + ". Restore "
                + Home.KEY_FILE
                + " or "
                + Home.KEY_VARIABLE
                + ", or set them again.");
  }

  private Check checkSettings() {
    settings.all().forEach(settings::get);
    List<String> unknown = settings.unknownKeys();
    if (!unknown.isEmpty()) {
      return Check.warning("settings", home.settingsFile() + ": " + String.join(" ", unknown));
    }
    return Check.ok(
        "settings",
        Files.exists(home.settingsFile())
            ? home.settingsFile().toString()
            : "all at their defaults");
  }

  private Check checkDatabase() {
    database.get().update("UPDATE schema_version SET version = version");
    Dialect engine = estate.database().get().dialect();
    if (engine.isRemote()) {
      return Check.ok("database", engine.describe());
    }
    return Check.ok(
        "database",
        home.databaseFile()
            + ", "
            + Units.bytes(home.databaseFile().toFile().length())
            + ", with "
            + Units.bytes(home.folder().toFile().getUsableSpace())
            + " free");
  }
}
