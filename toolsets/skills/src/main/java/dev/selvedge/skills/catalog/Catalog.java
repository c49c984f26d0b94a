package dev.selvedge.skills.catalog;

import static java.util.Objects.requireNonNull;

import dev.selvedge.api.Environment;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.db.Database;
import dev.selvedge.api.db.Sql;
import dev.selvedge.audit.Verdict;
import dev.selvedge.formats.text.DidYouMean;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.skills.source.Origin;
import dev.selvedge.sources.RelativePaths;
import dev.selvedge.sources.manifest.Manifest;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Gatherers;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the catalog. */
public final class Catalog {
  private static final int IDS_PER_QUERY = 500;
  private static final int MAX_NAMESAKES = 50;

  /** How many skills a source has, or all of them together. */
  public record Counts(long skills, long withheld) {}

  private final Database database;
  private final SkillFileStore bundles;

  public Catalog(Database database) {
    this.database = database;
    this.bundles = new SkillFileStore(database);
  }

  public SkillFileStore bundles() {
    return bundles;
  }

  /** Moves whenever a skill comes, goes or changes its verdict. */
  public long generation() {
    return database.number("SELECT generation FROM skill_state");
  }

  /** The ids of all skills that may be offered, in ascending order. */
  public long[] searchableIds() {
    LongStream.Builder ids = LongStream.builder();
    database.forEach(
        "SELECT id FROM skill WHERE verdict IN (?, ?)",
        row -> ids.add(row.firstNumber()),
        Verdict.PASS,
        Verdict.WARN);
    return ids.build().sorted().toArray();
  }

  /** Takes what tells one version of a skill from another. */
  @FunctionalInterface
  public interface VersionAction {
    void accept(long id, String textSha256, Verdict verdict);
  }

  public void forEachVersion(VersionAction action) {
    database.forEach(
        "SELECT id, text_sha256, verdict FROM skill",
        row ->
            action.accept(
                row.number("id"), row.text("text_sha256"), row.choice("verdict", Verdict.class)));
  }

  /** When the added source that has waited longest was last synced. */
  public Optional<Instant> oldestSync() {
    return database.first(
        "SELECT synced_at FROM skill_source WHERE name <> ? ORDER BY synced_at LIMIT 1",
        row -> row.instant("synced_at"),
        Origin.BUILT_IN.name());
  }

  public boolean hasOnlyBuiltIns() {
    return database.number(
            "SELECT 1 FROM skill_source WHERE name <> ? LIMIT 1", Origin.BUILT_IN.name())
        == 0;
  }

  /** Whether any skill but the built-in ones may be offered. */
  public boolean offersAddedSkills() {
    return database.number(
            "SELECT 1 FROM skill WHERE source <> ? AND verdict <> ? LIMIT 1",
            Origin.BUILT_IN.name(),
            Verdict.WITHHELD)
        != 0;
  }

  /** The skills that still exist, in the order of their ids here. */
  public List<Skill> byIds(List<Long> ids) {
    Map<Long, Skill> found = new HashMap<>();
    ids.stream()
        .gather(Gatherers.windowFixed(IDS_PER_QUERY))
        .forEach(
            some ->
                database.forEach(
                    "SELECT * FROM skill WHERE id IN (" + Sql.marks(some.size()) + ")",
                    row -> found.put(row.number("id"), Skill.from(row)),
                    some.toArray()));
    return ids.stream()
        .filter(found::containsKey)
        .map(id -> requireNonNull(found.get(id)))
        .toList();
  }

  /** One whose stored text is damaged has no body. */
  public SkillText text(Skill skill) {
    Optional<Manifest> manifest =
        bundles
            .verifiedContent(skill.textSha256())
            .map(bytes -> Manifest.read(bytes, skill.name()));
    return new SkillText(
        skill.id(),
        skill.textSha256(),
        skill.name(),
        skill.description(),
        manifest.map(Manifest::whenToUse).orElse(""),
        manifest.map(Manifest::body).orElse(""));
  }

  public Optional<Skill> find(SkillRef ref) {
    return database.first(
        "SELECT * FROM skill WHERE lower(skill) = lower(?) AND source = ? AND skill = ?",
        Skill::from,
        ref.skill(),
        ref.source(),
        ref.skill());
  }

  /** Skills that go by a name, in any letter case, within one source or all. */
  public List<Skill> named(String name, @Nullable String source) {
    return database.list(
        "SELECT * FROM skill WHERE (lower(skill) = lower(?) OR lower(name) = lower(?)) AND"
            + " lower(source) LIKE lower(?) ESCAPE '!' ORDER BY source, skill LIMIT ?",
        Skill::from,
        name,
        name,
        source == null ? "%" : source.replaceAll("[!%_]", "!$0"),
        MAX_NAMESAKES);
  }

  /**
   * Skills that a plugin has under this name or in a folder of this name. Where no manifest gives
   * that plugin, the name of a repository or of a folder in it serves.
   */
  public List<Skill> inPlugin(String plugin, String name, @Nullable String source) {
    List<Skill> called =
        database
            .list(
                "SELECT * FROM skill WHERE lower(skill) = lower(?) OR lower(name) = lower(?) OR"
                    + " (lower(plugin) = lower(?) AND lower('/' || path) LIKE lower(?) ESCAPE '!')"
                    + " ORDER BY source, skill",
                Skill::from,
                name,
                name,
                plugin,
                "%/" + name.replaceAll("[!%_]", "!$0") + "/skill.md")
            .stream()
            .filter(skill -> source == null || skill.source().equalsIgnoreCase(source))
            .toList();
    List<Skill> declared =
        called.stream().filter(skill -> skill.plugin().equalsIgnoreCase(plugin)).toList();
    return !declared.isEmpty()
        ? declared
        : called.stream()
            .filter(
                skill ->
                    RelativePaths.parts(skill.source() + "/" + skill.path()).stream()
                        .anyMatch(plugin::equalsIgnoreCase))
            .toList();
  }

  public List<Skill> list(
      @Nullable String source, @Nullable Verdict verdict, long limit, long offset) {
    return database.list(
        "SELECT * FROM skill" + where(source, verdict) + " ORDER BY source, path LIMIT ? OFFSET ?",
        Skill::from,
        Stream.of(source, verdict, limit, offset).filter(Objects::nonNull).toArray());
  }

  /**
   * The skills above an id that a test of their name, and of whether a dump claims it, accepts.
   * Only those are read whole.
   */
  public List<Skill> matching(long after, BiPredicate<SkillRef, Boolean> test) {
    List<Long> ids = new ArrayList<>();
    database.forEach(
        "SELECT id, source, skill, claimed FROM skill WHERE id > ?",
        row -> {
          if (test.test(new SkillRef(row.text("source"), row.text("skill")), row.flag("claimed"))) {
            ids.add(row.number("id"));
          }
        },
        after);
    return byIds(ids);
  }

  public long count(@Nullable String source, @Nullable Verdict verdict) {
    return database.number(
        "SELECT count(*) FROM skill" + where(source, verdict),
        Stream.of(source, verdict).filter(Objects::nonNull).toArray());
  }

  private static String where(@Nullable String source, @Nullable Verdict verdict) {
    return " WHERE 1 = 1"
        + (source == null ? "" : " AND source = ?")
        + (verdict == null ? "" : " AND verdict = ?");
  }

  public List<Source> sources() {
    return database.list("SELECT * FROM skill_source ORDER BY lower(name), name", Source::from);
  }

  public Optional<Source> source(String name) {
    return database.first("SELECT * FROM skill_source WHERE name = ?", Source::from, name);
  }

  public Map<String, Counts> countsBySource() {
    Map<String, Counts> counts = new HashMap<>();
    database.forEach(
        "SELECT source, count(*) AS skills, sum(CASE WHEN verdict = ? THEN 1 ELSE 0 END) AS"
            + " withheld FROM skill GROUP BY source",
        row ->
            counts.put(
                row.text("source"), new Counts(row.number("skills"), row.number("withheld"))),
        Verdict.WITHHELD);
    return counts;
  }

  /** The sources that a user means by a name, or by the path or URL that they added. */
  public List<Source> sourcesMeantBy(String typed, Environment environment) {
    List<Source> all = sources();
    String path = environment.resolve(typed).toString();
    List<Predicate<Source>> readings =
        List.of(
            source -> source.name().equals(typed),
            source -> source.name().equalsIgnoreCase(typed),
            source ->
                source.origin().locations().stream()
                    .anyMatch(
                        location ->
                            location.equals(typed)
                                || location.equals(path)
                                || location.equals("file://" + path)),
            source ->
                source.origin().kind() == Origin.Kind.DUMP
                    && RelativePaths.parent(source.origin().location()).equals(path));
    return readings.stream()
        .map(reading -> all.stream().filter(reading).toList())
        .filter(found -> !found.isEmpty())
        .findFirst()
        .orElseThrow(() -> noSuchSource(typed));
  }

  public ToolError noSuchSource(String typed) {
    List<String> names = database.list("SELECT name FROM skill_source", row -> row.text("name"));
    // A folder that was added as ./mine is named local/mine.
    List<String> ending =
        names.stream()
            .filter(name -> RelativePaths.lastPart(name).equalsIgnoreCase(typed))
            .toList();
    return ToolError.notFound(
        "The catalog has no source '"
            + Texts.shorten(typed, 200)
            + "'."
            + DidYouMean.suggest(ending.size() == 1 ? ending.getFirst() : typed, names)
            + " `selvedge skills sources` lists them.");
  }
}
