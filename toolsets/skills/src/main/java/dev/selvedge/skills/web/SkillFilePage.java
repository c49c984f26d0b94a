package dev.selvedge.skills.web;

import static dev.selvedge.html.Html.tag;
import static java.util.Objects.requireNonNull;

import dev.selvedge.api.web.PageRequest;
import dev.selvedge.api.web.PageResponse;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Units;
import dev.selvedge.html.Html;
import dev.selvedge.html.Ui;
import dev.selvedge.skills.catalog.StoredFile;
import dev.selvedge.sources.RelativePaths;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** One file of a skill, laid out with working links to the others. */
final class SkillFilePage {
  static final String PATH = "/skill/file";
  static final String DOWNLOAD_PATH = "/skill/download";
  private static final int MAX_FILES = 200;
  private static final Pattern FRONTMATTER =
      Pattern.compile("\\A---[ \\t]*\\R(.*?)\\R---[ \\t]*(?:\\R|\\z)", Pattern.DOTALL);

  record Part(@Nullable String text, @Nullable String base64, @Nullable Integer nextOffset) {}

  private SkillFilePage() {}

  static PageResponse show(PageRequest visit) {
    SkillPage.Shown skill = SkillPage.shown(visit);
    String path = visit.parameter("path");
    List<StoredFile> within =
        skill.files().stream().filter(file -> file.path().startsWith(path + "/")).toList();
    return new PageResponse.Page(
        path,
        Html.group(
            Ui.heading(
                path,
                "In ",
                SharedMarkup.linkWithSource(skill.source(), skill.skill()),
                within.isEmpty()
                    ? Html.group(" · ", Ui.link(address(DOWNLOAD_PATH, skill, path), "Download"))
                    : null),
            within.isEmpty()
                ? Ui.card("Contents", content(visit, skill, path))
                : list(skill, within, PATH)));
  }

  static PageResponse download(PageRequest visit) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    ObjectNode input = SharedMarkup.input(visit, "source", "skill", "path").put("raw", true);
    for (Integer offset = 0; offset != null; ) {
      Part part = visit.call("read_skill_file", input.put("offset", offset), Part.class);
      bytes.writeBytes(Base64.getDecoder().decode(requireNonNull(part.base64())));
      offset = part.nextOffset();
    }
    return new PageResponse.Download(
        RelativePaths.lastPart(visit.parameter("path")),
        "application/octet-stream",
        bytes::toByteArray);
  }

  static Html content(PageRequest visit, SkillPage.Shown skill, String path) {
    String text =
        visit
            .call(
                "read_skill_file", Json.tree(skill.ref()).asObject().put("path", path), Part.class)
            .text();
    if (text == null) {
      return Ui.empty("This file is not text.");
    }
    if (!path.matches("(?is).*\\.md")) {
      return MarkdownHtml.block(text);
    }
    Set<String> own = new HashSet<>();
    for (StoredFile file : skill.files()) {
      for (String part = file.path();
          !part.isEmpty() && !part.endsWith("..");
          part = RelativePaths.parent(part)) {
        own.add(part);
      }
    }
    MarkdownHtml markdown =
        new MarkdownHtml(
            link ->
                resolve(link, RelativePaths.parent(path), own)
                    .map(file -> address(PATH, skill, file)));
    Matcher head = FRONTMATTER.matcher(text);
    return head.lookingAt()
        ? Html.group(
            tag(
                "details.frontmatter",
                tag("summary.faint", "Frontmatter"),
                MarkdownHtml.block(head.group(1))),
            markdown.render(text.substring(head.end())))
        : markdown.render(text);
  }

  /**
   * Authors write paths from the file's folder or from the skill's, at times behind a variable for
   * it.
   */
  static Optional<String> resolve(String link, String folder, Set<String> own) {
    String written = link.replaceFirst("^(\\$\\{?\\w*SKILL_DIR}?|\\{baseDir})/", "");
    return Stream.of(written, written.replace("%20", " "))
        .flatMap(path -> Stream.of(folder.isEmpty() ? path : folder + "/" + path, path))
        .map(SkillFilePage::normalize)
        .filter(own::contains)
        .findFirst();
  }

  /**
   * Keeps leading {@code ..}, since a skill holds the files outside its folder that it refers to.
   */
  private static String normalize(String path) {
    List<String> parts = new ArrayList<>();
    for (String part : path.split("/", -1)) {
      if (part.equals("..") && !parts.isEmpty() && !parts.getLast().equals("..")) {
        parts.removeLast();
      } else if (!part.isEmpty() && !part.equals(".")) {
        parts.add(part);
      }
    }
    return String.join("/", parts);
  }

  /** Each file is a link to {@code page}, or only a name if that is empty. */
  static Html list(SkillPage.Shown skill, String page) {
    return list(skill, skill.files(), page);
  }

  private static Html list(SkillPage.Shown skill, List<StoredFile> files, String page) {
    return Ui.card(
            Units.count(files.size(), "file"),
            tag(
                "ul.list",
                files.stream()
                    .limit(MAX_FILES)
                    .map(
                        file ->
                            tag(
                                "li.row.spread",
                                page.isEmpty()
                                    ? tag("span", file.path())
                                    : Ui.link(address(page, skill, file.path()), file.path()),
                                tag("span.faint", Units.bytes(file.size())))),
                SharedMarkup.more(files.size() - MAX_FILES)))
        .with("id", "files");
  }

  private static String address(String page, SkillPage.Shown skill, String file) {
    return page + SharedMarkup.query(skill.ref()) + "&path=" + Html.encode(file);
  }
}
