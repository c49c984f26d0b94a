package dev.selvedge.skills.extension;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.selvedge.api.Call;
import dev.selvedge.api.Content;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.McpExposure;
import dev.selvedge.api.Range;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.db.Row;
import dev.selvedge.audit.Verdict;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.skills.catalog.Catalog;
import dev.selvedge.skills.catalog.Skill;
import dev.selvedge.skills.catalog.SkillFiles;
import dev.selvedge.skills.catalog.StoredFile;
import dev.selvedge.skills.learning.LoadLog;
import dev.selvedge.skills.load.SkillResolver;
import dev.selvedge.sources.manifest.Manifest;
import dev.selvedge.sources.manifest.SkillNames;
import java.net.URLConnection;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * Serves skills as the extension prescribes. Hosts check every byte and field, so a skill that only
 * a lenient reader accepts is left out here; {@code use_skill} still loads it.
 */
public final class SkillsExtension {
  private static final String ID = "io.modelcontextprotocol/skills";
  private static final int PAGE = 100;
  private static final int MAX_FILES = 512;
  private static final long MAX_BYTES = 16L << 20;
  private static final long TTL_MILLIS = 60_000;
  private static final String PRIVATE = "private";

  record Resource(
      @Doc("Its address") String uri,
      @Doc("sha256: and the hash of its bytes") String digest,
      @Doc("Its size in bytes") long size) {}

  record Entry(
      @Doc("The address of its SKILL.md") String uri,
      @Doc("All of its frontmatter") ObjectNode frontmatter,
      @Doc("Every file") List<Resource> resources) {}

  record Paging(@Doc("From the page before") @Range(max = 40) @Nullable String cursor) {}

  record Page(
      @Doc("Up to 100 skills") List<Entry> skills,
      @Doc("Present if there are more") @JsonProperty("nextCursor") @Nullable String nextCursor,
      @Doc("How long it may be kept") @JsonProperty("ttlMs") long ttlMs,
      @Doc("Who may keep it") @JsonProperty("cacheScope") String cacheScope) {}

  record Getting(@Doc("The address of a SKILL.md") @Range(max = 4096) String uri) {}

  record One(
      @Doc("The skill") Entry skill,
      @Doc("How long it may be kept") @JsonProperty("ttlMs") long ttlMs,
      @Doc("Who may keep it") @JsonProperty("cacheScope") String cacheScope) {}

  record Browsing(
      @Doc("The address of a folder") @Range(max = 4096) String uri,
      @Doc("Not needed: a folder has one page") @Nullable String cursor) {}

  record Child(
      @Doc("Its address") String uri,
      @Doc("Its name") String name,
      @Doc("Its media type") @JsonProperty("mimeType") String mimeType) {}

  record Children(@Doc("What lies directly in the folder") List<Child> resources) {}

  record Reading(@Doc("What follows skill://") String address) {}

  record Read(@Doc("The file's exact bytes") Content content) {}

  /** A skill that the extension can serve, with its files by the paths that it serves them at. */
  private record Served(Skill skill, ObjectNode frontmatter, SortedMap<String, StoredFile> files) {
    Entry entry() {
      return new Entry(
          SkillUri.of(skill, Manifest.FILE_NAME).toString(),
          frontmatter,
          files.entrySet().stream()
              .map(
                  file ->
                      new Resource(
                          SkillUri.of(skill, file.getKey()).toString(),
                          "sha256:" + file.getValue().sha256(),
                          file.getValue().size()))
              .toList());
    }
  }

  private final ToolsetContext context;
  private final Supplier<Catalog> catalog;
  private final SkillResolver resolver;
  private final LoadLog loads;

  public SkillsExtension(
      ToolsetContext context, Supplier<Catalog> catalog, SkillResolver resolver, LoadLog loads) {
    this.resolver = resolver;
    this.context = context;
    this.catalog = catalog;
    this.loads = loads;
  }

  public List<Tool<?, ?>> tools() {
    return List.of(
        declare(
                "list_skill_entries",
                Paging.class,
                Page.class,
                "Lists the catalog's skills, a page at a time.",
                method("skills/list"))
            .handler((input, _) -> list(input)),
        declare(
                "get_skill_entry",
                Getting.class,
                One.class,
                "Describes one skill by its address.",
                method("skills/get"))
            .handler((input, _) -> get(input)),
        declare(
                "list_skill_folder",
                Browsing.class,
                Children.class,
                "Lists a folder of a skill.",
                method("resources/directory/read"))
            .handler((input, _) -> browse(input)),
        declare(
                "skill_file",
                Reading.class,
                Read.class,
                "A file of a skill, exactly as it was audited.",
                new McpExposure.Resource(SkillUri.SCHEME + "{+address}", null))
            .handler(this::read));
  }

  private static McpExposure method(String name) {
    return new McpExposure.Method(name, ID, Json.object().put("directoryRead", true));
  }

  private static <I, O> Tool.Builder<I, O> declare(
      String name, Class<I> input, Class<O> output, String description, McpExposure offer) {
    return Tool.named(name, input, output)
        .description(description)
        .effect(Effect.READ)
        .role(Role.READER)
        .offeredAs(offer);
  }

  private Page list(Paging input) {
    String cursor = requireNonNullElse(input.cursor(), "");
    if (!cursor.matches("\\d{0,18}")) {
      throw ToolError.invalid("That cursor is not from this list. Start again without one.");
    }
    Catalog skills = catalog.get();
    List<Long> ids =
        context
            .database()
            .list(
                "SELECT id FROM skill WHERE id > ? AND verdict <> ? ORDER BY id LIMIT ?",
                Row::firstNumber,
                Long.parseLong("0" + cursor),
                Verdict.WITHHELD,
                PAGE + 1);
    List<Entry> entries =
        skills.byIds(ids.subList(0, Math.min(PAGE, ids.size()))).stream()
            .flatMap(skill -> served(skills, skill).stream())
            .map(Served::entry)
            .toList();
    return new Page(
        entries, ids.size() > PAGE ? String.valueOf(ids.get(PAGE - 1)) : null, TTL_MILLIS, PRIVATE);
  }

  private One get(Getting input) {
    SkillUri uri =
        SkillUri.parse(input.uri())
            .filter(parsed -> parsed.path().equals(Manifest.FILE_NAME))
            .orElseThrow(SkillsExtension::unknown);
    return new One(find(uri).entry(), TTL_MILLIS, PRIVATE);
  }

  private Children browse(Browsing input) {
    SkillUri uri = SkillUri.parse(input.uri()).orElseThrow(SkillsExtension::unknown);
    Served served = find(uri);
    String prefix = uri.path().isEmpty() ? "" : uri.path() + "/";
    List<Child> children =
        served.files().keySet().stream()
            .filter(path -> path.startsWith(prefix))
            .map(
                path -> {
                  String name = path.substring(prefix.length()).split("/", 2)[0];
                  return new Child(
                      SkillUri.of(served.skill(), prefix + name).toString(),
                      name,
                      path.equals(prefix + name) ? typeOf(name) : "inode/directory");
                })
            .distinct()
            .toList();
    if (children.isEmpty()) {
      throw ToolError.notFound(
          "That address is no folder of the skill. Leave out any final slash.");
    }
    return new Children(children);
  }

  private Read read(Reading input, Call call) {
    SkillUri uri = SkillUri.parseDecoded(input.address()).orElseThrow(SkillsExtension::unknown);
    StoredFile file =
        Optional.ofNullable(find(uri).files().get(uri.path()))
            .orElseThrow(SkillsExtension::unknown);
    byte[] bytes = catalog.get().bundles().load(file).bytes();
    if (uri.path().equals(Manifest.FILE_NAME)) {
      loads.record(call.caller(), null, uri.skill(), null);
    }
    String type = typeOf(uri.path());
    return new Read(
        isUtf8(bytes)
            ? Content.ofText(type, new String(bytes, UTF_8))
            : Content.ofBytes(type, bytes));
  }

  private Served find(SkillUri uri) {
    Catalog skills = catalog.get();
    return skills
        .find(uri.skill())
        .filter(skill -> skill.name().equals(uri.name()))
        .flatMap(skill -> served(skills, skill))
        .orElseThrow(SkillsExtension::unknown);
  }

  private Optional<Served> served(Catalog skills, Skill skill) {
    if (skill.verdict() == Verdict.WITHHELD || !SkillNames.isValid(skill.name())) {
      return Optional.empty();
    }
    try {
      SortedMap<String, StoredFile> files = new TreeMap<>();
      resolver
          .contents(skill)
          .files()
          .forEach(
              file ->
                  files.put(
                      file.path().equals(skill.manifestFile())
                          ? Manifest.FILE_NAME
                          : SkillFiles.placeInOneFolder(file.path()),
                      file));
      byte[] bytes = skills.bundles().load(requireNonNull(files.get(Manifest.FILE_NAME))).bytes();
      Manifest manifest = Manifest.read(bytes, skill.name());
      boolean conforms =
          manifest.strict()
              && isUtf8(bytes)
              && bytes[0] == '-'
              && manifest.frontmatter().path("name").stringValue("").equals(skill.name())
              && manifest.frontmatter().path("description").isString()
              && files.size() <= MAX_FILES
              && files.values().stream().mapToLong(StoredFile::size).sum() <= MAX_BYTES;
      return conforms
          ? Optional.of(new Served(skill, manifest.frontmatter(), files))
          : Optional.empty();
    } catch (ToolError _) {
      return Optional.empty(); // Damaged in storage: never served, and no reason to fail a page.
    }
  }

  private static boolean isUtf8(byte[] bytes) {
    return !Texts.isBinary(bytes) && Arrays.equals(new String(bytes, UTF_8).getBytes(UTF_8), bytes);
  }

  private static String typeOf(String path) {
    return path.toLowerCase(Locale.ROOT).endsWith(".md")
        ? "text/markdown"
        : requireNonNullElse(
            URLConnection.guessContentTypeFromName(path), "application/octet-stream");
  }

  private static ToolError unknown() {
    return ToolError.notFound(
        "Nothing is served at that address. skills/list gives the addresses.");
  }
}
