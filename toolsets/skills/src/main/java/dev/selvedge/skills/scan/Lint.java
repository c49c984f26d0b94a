package dev.selvedge.skills.scan;

import dev.selvedge.api.Doc;
import dev.selvedge.api.ToolError;
import dev.selvedge.audit.Finding;
import dev.selvedge.audit.Severity;
import dev.selvedge.formats.text.DidYouMean;
import dev.selvedge.formats.text.TextEncoding;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.skills.catalog.SkillFiles;
import dev.selvedge.skills.local.LocalSkill;
import dev.selvedge.sources.manifest.Manifest;
import dev.selvedge.sources.manifest.SkillNames;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One skill's departures from the specification. */
final class Lint {
  enum Level {
    ERROR,
    WARNING
  }

  record Problem(
      @Doc("An error breaks the specification; a warning is advice") Level level,
      @Doc("The file") String file,
      @Doc("Line number, from 1") int line,
      @Doc("What is wrong, and how to fix it") String message) {}

  private static final int MAX_DESCRIPTION = 1024;
  private static final int MAX_COMPATIBILITY = 500;
  private static final int ADVISED_LINES = 500;
  private static final List<String> SPECIFIED =
      List.of("name", "description", "license", "compatibility", "metadata", "allowed-tools");
  private static final Pattern LINK =
      Pattern.compile(
          "\\]\\((?![a-zA-Z][\\w+.-]{0,30}:|[#/$<{])([^)\\s#?]{1,300}+)[^)]{0,300}+\\)");
  private static final Pattern CODE_SPAN = Pattern.compile("`[^`]{0,500}+`");

  private final LocalSkill skill;
  private final Path working;
  private final SkillFiles.File file;
  private final List<String> lines;
  private final List<Problem> problems = new ArrayList<>();

  Lint(LocalSkill skill, Path working) {
    this.skill = skill;
    this.working = working;
    this.file = skill.manifest().orElseThrow();
    this.lines = Texts.decode(file.bytes()).lines().toList();
  }

  List<Problem> problems() {
    String folder = Objects.toString(skill.folder().getFileName(), "");
    try {
      checkFields(Manifest.read(file.bytes(), folder), folder);
    } catch (ToolError e) {
      add(Level.ERROR, 1, e.getMessage());
    }
    if (!file.path().equals(Manifest.FILE_NAME)) {
      add(Level.WARNING, 1, "Some hosts find only a file named SKILL.md, in capitals. Rename it.");
    }
    if (TextEncoding.stated(file.bytes()).marked()
        || !TextEncoding.PLAIN.roundTrips(file.bytes())) {
      add(
          Level.WARNING,
          1,
          "Save the file as UTF-8 without a byte order mark; some hosts read nothing else.");
    }
    if (lines.size() > ADVISED_LINES) {
      add(
          Level.WARNING,
          ADVISED_LINES + 1,
          "The file has "
              + lines.size()
              + " lines, and under "
              + ADVISED_LINES
              + " is advised. Move detail into references/.");
    }
    checkLinks();
    for (Finding finding : skill.bundle().audit().findings()) {
      if (finding.severity() != Severity.LOW) {
        Level level = finding.severity() == Severity.HIGH ? Level.ERROR : Level.WARNING;
        problems.add(
            new Problem(
                level,
                shown(finding.file()),
                finding.line(),
                "The audit's rule " + finding.rule() + ": " + finding.message()));
      }
    }
    return problems;
  }

  private void checkFields(Manifest manifest, String folder) {
    manifest
        .warnings()
        .forEach(warning -> add(manifest.strict() ? Level.WARNING : Level.ERROR, 1, warning));
    if (!manifest.strict() && manifest.warnings().isEmpty()) {
      add(Level.ERROR, 1, "The file must start with a line of '---', then a YAML mapping.");
    }
    ObjectNode fields = manifest.frontmatter();
    String name = Normalizer.normalize(fields.path("name").asString(""), Normalizer.Form.NFKC);
    if (!SkillNames.isValid(name)) {
      add(
          Level.ERROR,
          lineOf("name"),
          "'name' must be 1 to 64 lower-case letters, digits and single hyphens, with no hyphen at"
              + " either end.");
    } else if (!name.equals(Normalizer.normalize(folder, Normalizer.Form.NFKC))) {
      add(
          Level.ERROR,
          lineOf("name"),
          "'name' is '" + name + "', but the folder is '" + folder + "'. Make them equal.");
    }
    checkText(fields, "description", MAX_DESCRIPTION);
    if (fields.has("compatibility")) {
      checkText(fields, "compatibility", MAX_COMPATIBILITY);
    }
    JsonNode metadata = fields.path("metadata");
    if (fields.has("metadata")
        && (!metadata.isObject() || !metadata.valueStream().allMatch(JsonNode::isString))) {
      add(
          metadata.isObject() ? Level.WARNING : Level.ERROR,
          lineOf("metadata"),
          "'metadata' must map names to text. Put numbers in quotes.");
    }
    for (String key : fields.propertyNames()) {
      if (!SPECIFIED.contains(key)) {
        add(
            Level.WARNING,
            lineOf(key),
            "'"
                + key
                + "' is not in the specification, so strict hosts refuse it."
                + DidYouMean.suggest(key, SPECIFIED));
      } else if ((key.equals("license") || key.equals("allowed-tools"))
          && !fields.get(key).isString()) {
        add(Level.WARNING, lineOf(key), "The specification has '" + key + "' as one line of text.");
      }
    }
    if (manifest.body().isBlank()) {
      add(Level.WARNING, lines.size(), "There are no instructions after the frontmatter.");
    }
  }

  private void checkText(ObjectNode fields, String key, int max) {
    String text = fields.path(key).stringValue("").strip();
    int length = text.codePointCount(0, text.length());
    if (length == 0 || length > max) {
      add(
          Level.ERROR,
          lineOf(key),
          "'" + key + "' must be text of 1 to " + max + " characters; it has " + length + ".");
    }
  }

  private void checkLinks() {
    boolean inFence = false;
    for (int i = 0; i < lines.size(); i++) {
      inFence ^= lines.get(i).stripLeading().startsWith("```");
      Matcher link = LINK.matcher(inFence ? "" : CODE_SPAN.matcher(lines.get(i)).replaceAll(""));
      while (link.find()) {
        String target =
            link.group(1).replace("%20", " ").replaceFirst("^\\./", "").replaceFirst("/$", "");
        if (skill.bundle().files().stream()
            .noneMatch(
                each -> each.path().equals(target) || each.path().startsWith(target + "/"))) {
          add(
              Level.WARNING,
              i + 1,
              "The link to " + target + " leads to no file in the skill's folder.");
        }
      }
    }
  }

  private int lineOf(String key) {
    return IntStream.range(0, lines.size())
            .filter(i -> lines.get(i).startsWith(key + ":"))
            .findFirst()
            .orElse(0)
        + 1;
  }

  private void add(Level level, int line, String message) {
    problems.add(new Problem(level, shown(file.path()), line, message));
  }

  private String shown(String path) {
    Path folder =
        skill.folder().startsWith(working) ? working.relativize(skill.folder()) : skill.folder();
    return folder.toString().isEmpty() ? path : folder + "/" + path;
  }
}
