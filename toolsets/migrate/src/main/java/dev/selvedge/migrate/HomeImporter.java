package dev.selvedge.migrate;

import dev.selvedge.api.Call;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Secrets;
import dev.selvedge.api.Setting;
import dev.selvedge.api.SettingsFile;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.json.Binder;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.io.file.Folders;
import dev.selvedge.migrate.ImportItem.Kind;
import dev.selvedge.migrate.ImportItem.Outcome;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;

/**
 * Imports items into this home, one at a time. Each step is whole or not done, so a run that was
 * cut short is finished by the next. Of several homes that want one place, the first has it.
 */
final class HomeImporter {
  private static final String KEPT = "Another is here already, and stays; --overwrite replaces it.";

  private final Path home;
  private final SettingsFile settings;
  private final Secrets secrets;
  private final Call call;
  private final Migrate.Input wish;
  private final ToolCallImporter tools;
  private final Map<String, String> claimed = new HashMap<>();

  HomeImporter(ToolsetContext context, Call call, Migrate.Input wish) {
    this.home = context.home();
    this.settings = context.settingsFile();
    this.secrets = context.secrets();
    this.call = call;
    this.wish = wish;
    this.tools = new ToolCallImporter(call, wish);
  }

  List<ImportItem> carry(ImportedData found) {
    List<ImportItem> items = new ArrayList<>();
    found.variables.forEach(
        (name, value) -> items.add(attempt(Kind.KEY, name, () -> key(name, value))));
    for (ImportedData.Value value : found.values) {
      boolean server = value.key().equals(McpServerTranslator.SETTING);
      Kind kind = server ? Kind.MCP_SERVER : Kind.SETTING;
      String name =
          value.entry() == null ? value.key() : (server ? "" : value.key() + ".") + value.entry();
      items.add(attempt(kind, name, () -> setting(kind, name, value)));
    }
    found.personas.forEach(
        file -> items.add(attempt(Kind.PERSONA, "SOUL.md", () -> persona(file))));
    found.memories.forEach(
        memories ->
            items.add(
                attempt(
                    Kind.MEMORY,
                    found.nameOf(memories.file()),
                    () -> tools.memories(found, memories))));
    found.skills.forEach(
        folder ->
            items.add(
                attempt(Kind.SKILLS, found.nameOf(folder), () -> tools.skills(found, folder))));
    found.plugins.forEach(
        folder ->
            items.add(
                attempt(
                    Kind.PLUGIN,
                    String.valueOf(folder.getFileName()),
                    () -> tools.plugin(folder))));
    items.addAll(found.remarks);
    return items;
  }

  private ImportItem attempt(Kind kind, String name, Supplier<ImportItem> step) {
    call.progress().checkCancelled();
    try {
      return step.get();
    } catch (ToolError e) {
      call.progress().checkCancelled();
      boolean refused =
          Set.of(ErrorCode.VALIDATION, ErrorCode.FORBIDDEN, ErrorCode.NOT_FOUND).contains(e.code());
      return new ImportItem(kind, name, refused ? Outcome.LEFT : Outcome.FAILED, e.getMessage());
    }
  }

  /** Decides whether a value may take its place, and has it written if so. */
  private ImportItem place(
      Kind kind, String name, String value, Optional<String> here, String detail, Runnable write) {
    String earlier = claimed.get(kind + name);
    Optional<String> holder = earlier == null ? here : Optional.of(earlier);
    if (holder.isPresent()
        && !holder.get().equals(value)
        && (earlier != null || !wish.overwrite())) {
      return new ImportItem(
          kind,
          name,
          Outcome.CONFLICT,
          earlier == null ? KEPT : "An earlier home has given another, which stays.");
    }
    boolean present = holder.equals(Optional.of(value));
    if (!present && !wish.dryRun()) {
      Folders.createPrivate(home);
      write.run();
    }
    claimed.put(kind + name, value);
    return new ImportItem(kind, name, present ? Outcome.PRESENT : Outcome.IMPORTED, detail);
  }

  private ImportItem key(String name, String value) {
    return place(Kind.KEY, name, value, secrets.find(name), "", () -> secrets.put(name, value));
  }

  private ImportItem setting(Kind kind, String name, ImportedData.Value value) {
    Setting<?> setting =
        settings.all().stream()
            .filter(known -> known.key().equals(value.key()))
            .findFirst()
            .orElseThrow(() -> ToolError.notFound("Selvedge has no such setting."));
    String entry = value.entry();
    JsonNode checked =
        entry != null
            ? value.value()
            : Json.tree(Binder.STRICT.bind(value.value(), setting.type(), name));
    Optional<JsonNode> here =
        settings
            .inFile(setting)
            .map(
                written ->
                    entry != null
                        ? written.path(entry)
                        : Json.tree(Binder.STRICT.bind(written, setting.type(), name)))
            .filter(written -> !ForeignConfig.isNothing(written));
    Map<String, String> secretsHere = new TreeMap<>();
    value
        .secrets()
        .keySet()
        .forEach(secret -> secrets.find(secret).ifPresent(text -> secretsHere.put(secret, text)));
    if (here.isEmpty()
        && !wish.overwrite()
        && !value.secrets().entrySet().containsAll(secretsHere.entrySet())) {
      return new ImportItem(
          kind,
          name,
          Outcome.CONFLICT,
          "A secret of the same name is here already, and stays; --overwrite replaces it.");
    }
    String detail =
        entry == null
            ? Texts.shorten(ForeignConfig.text(checked), 80)
            : value.secrets().isEmpty()
                ? ""
                : "With the secret " + String.join(", ", value.secrets().keySet()) + ".";
    return place(
        kind,
        name,
        Json.compact(checked) + value.secrets(),
        here.map(written -> Json.compact(written) + secretsHere),
        detail,
        () -> {
          value.secrets().forEach(secrets::put);
          if (entry == null) {
            settings.set(setting, ForeignConfig.text(checked));
          } else {
            settings.set(setting, List.of(entry), Json.compact(checked));
          }
        });
  }

  private ImportItem persona(Path file) {
    Path target = home.resolve("SOUL.md");
    String text = Texts.read(file, ImportedData.MAX_BYTES);
    Optional<String> here =
        Optional.of(target)
            .filter(Files::exists)
            .map(ours -> Texts.read(ours, ImportedData.MAX_BYTES));
    return place(
        Kind.PERSONA,
        "SOUL.md",
        text,
        here,
        "",
        () -> {
          Path copy = target.resolveSibling("SOUL.md.bak");
          for (int number = 2; Files.exists(copy); number++) {
            copy = target.resolveSibling("SOUL.md." + number + ".bak");
          }
          if (here.isPresent()) {
            AtomicFile.write(copy, here.get());
          }
          AtomicFile.rewrite(target, text);
        });
  }
}
