package dev.selvedge.skills.web;

import static dev.selvedge.html.Html.tag;
import static java.util.Objects.requireNonNull;

import dev.selvedge.api.Tool;
import dev.selvedge.api.View.Tone;
import dev.selvedge.api.web.PageRequest;
import dev.selvedge.api.web.PageResponse;
import dev.selvedge.audit.Finding;
import dev.selvedge.audit.Severity;
import dev.selvedge.audit.Verdict;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.json.JsonShape;
import dev.selvedge.formats.text.ShellQuoting;
import dev.selvedge.formats.text.Units;
import dev.selvedge.html.Html;
import dev.selvedge.html.Ui;
import dev.selvedge.skills.catalog.Skill;
import dev.selvedge.skills.catalog.SkillRef;
import dev.selvedge.skills.catalog.StoredFile;
import dev.selvedge.sources.RelativePaths;
import java.io.ByteArrayOutputStream;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One skill, and each of its files. Looking at it is not counted as a load. */
final class SkillPage {
  static final String PATH = "/skill";
  static final String FILE_PATH = "/skill/file";
  static final String DOWNLOAD_PATH = "/skill/download";
  static final String STAR_PATH = "/skill/star";

  private static final int MAX_FILES = 200;
  private static final int MAX_FINDINGS = 50;
  private static final Pattern FRONTMATTER =
      Pattern.compile("\\A---[ \\t]*\\R(.*?)\\R---[ \\t]*(?:\\R|\\z)", Pattern.DOTALL);

  record Shown(
      String source,
      String skill,
      String description,
      String path,
      String commit,
      String url,
      String sha256,
      Verdict verdict,
      List<Finding> findings,
      List<StoredFile> files) {
    SkillRef ref() {
      return new SkillRef(source, skill);
    }
  }

  record Part(@Nullable String text, @Nullable String base64, @Nullable Integer nextOffset) {}

  record Skills(List<SkillRef> skills) {}

  private SkillPage() {}

  static PageResponse show(PageRequest visit) {
    Shown skill = shown(visit);
    Html main =
        Ui.card(
            "Instructions",
            SharedMarkup.attempt(
                () -> content(visit, skill, RelativePaths.lastPart(skill.path()))));
    Html aside =
        tag(
            "div",
            skill.verdict() == Verdict.WITHHELD ? null : use(skill),
            Ui.card(
                "Pinned",
                tag(
                    "ul.list",
                    fact(
                        "Source",
                        Ui.link("/?source=" + Html.encode(skill.source()), skill.source())),
                    fact(
                        "Path",
                        skill.url().startsWith("http")
                            ? Ui.link(skill.url(), skill.path()).with("rel", "noreferrer")
                            : Html.group(skill.path())),
                    fact(
                        "Commit",
                        tag("code", Skill.shortCommit(skill.commit()))
                            .with("title", skill.commit())),
                    fact("Content hash", tag("code", skill.sha256())))),
            files(skill),
            copies(visit, skill));
    return new PageResponse.Page(
        skill.skill(),
        Html.group(
            tag(
                "header.heading",
                tag(
                    "div.row",
                    tag("h1", skill.skill()),
                    SharedMarkup.badge(skill.verdict()),
                    star(visit, skill.ref())),
                tag("p", skill.description())),
            tag("div.columns.aside", tag("div", findings(visit, skill), main), aside)));
  }

  static PageResponse showFile(PageRequest visit) {
    Shown skill = shown(visit);
    String path = visit.parameter("path");
    return new PageResponse.Page(
        path,
        Html.group(
            Ui.heading(
                path,
                "A file of ",
                SharedMarkup.linkWithSource(skill.source(), skill.skill()),
                " · ",
                Ui.link(address(DOWNLOAD_PATH, skill, path), "Download")),
            tag("section.card", content(visit, skill, path))));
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

  static PageResponse toggleStar(PageRequest visit) {
    visit.call(
        "star_skill", SharedMarkup.input(visit, "source", "skill", "starred"), JsonNode.class);
    return new PageResponse.Redirect(visit.given("next").orElse("/"));
  }

  static Html starButton(PageRequest visit, SkillRef skill, boolean starred, String next) {
    return Ui.form(
        visit,
        STAR_PATH,
        Ui.hidden("source", skill.source()),
        Ui.hidden("skill", skill.skill()),
        Ui.hidden("starred", String.valueOf(!starred)),
        Ui.hidden("next", next),
        Ui.button(Tone.FAINT, starred ? "★ Unstar" : "☆ Star"));
  }

  private static Shown shown(PageRequest visit) {
    return visit.call("show_skill", SharedMarkup.input(visit, "source", "skill"), Shown.class);
  }

  private static Html content(PageRequest visit, Shown skill, String path) {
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
    String folder = RelativePaths.parent(path);
    MarkdownHtml markdown =
        new MarkdownHtml(
            link ->
                RelativePaths.clean(
                        (folder.isEmpty() ? "" : folder + "/") + link.replaceFirst("#.*", ""))
                    .filter(file -> skill.files().stream().anyMatch(own -> own.path().equals(file)))
                    .map(file -> address(FILE_PATH, skill, file)));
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

  private static Html use(Shown skill) {
    return Ui.card(
        "Use it",
        tag("p.faint", "Tell your agent:"),
        Ui.copyable("Load " + skill.ref() + " with Selvedge's use_skill, and follow it."),
        tag("p.faint", "Or in a terminal:"),
        Ui.copyable("selvedge skills use " + ShellQuoting.quote(skill.ref().toString())));
  }

  private static Html findings(PageRequest visit, Shown skill) {
    if (skill.findings().isEmpty()) {
      return Html.group();
    }
    return Ui.card(
        "Audit findings",
        tag(
            "ul.list",
            skill.findings().stream()
                .limit(MAX_FINDINGS)
                .map(
                    finding ->
                        tag(
                            "li",
                            tag(
                                "div.row",
                                Ui.badge(
                                    toneOf(finding.severity()),
                                    JsonShape.nameOf(finding.severity())),
                                tag("strong", finding.rule()),
                                tag("span.faint", finding.file() + ":" + finding.line())),
                            finding.message(),
                            tag("pre", finding.evidence()))),
            more(skill.findings().size() - MAX_FINDINGS)),
        visit.mayCall(PolicyPage.WAIVE)
            ? tag(
                "p",
                Ui.link(
                    PolicyPage.PATH + "?skill=" + Html.encode(skill.ref().toString()),
                    "Waive findings"))
            : null);
  }

  private static Tone toneOf(Severity severity) {
    return switch (severity) {
      case HIGH -> Tone.BAD;
      case MEDIUM -> Tone.WARNING;
      case LOW -> Tone.FAINT;
    };
  }

  private static Html files(Shown skill) {
    return Ui.card(
        Units.count(skill.files().size(), "file"),
        tag(
            "ul.list",
            skill.files().stream()
                .limit(MAX_FILES)
                .map(
                    file ->
                        tag(
                            "li.row.spread",
                            Ui.link(address(FILE_PATH, skill, file.path()), file.path()),
                            tag("span.faint", Units.bytes(file.size())))),
            more(skill.files().size() - MAX_FILES)));
  }

  private static Optional<Html> copies(PageRequest visit, Shown skill) {
    List<SkillRef> copies = visit.call(ListCopies.NAME, skill.ref(), Skills.class).skills();
    return copies.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Ui.card(
                "Copies",
                tag(
                    "ul.list",
                    copies.stream()
                        .map(
                            copy ->
                                tag(
                                    "li",
                                    SharedMarkup.linkWithSource(copy.source(), copy.skill()))))));
  }

  private static Optional<Html> star(PageRequest visit, SkillRef skill) {
    if (!visit.mayCall("star_skill")) {
      return Optional.empty();
    }
    boolean starred =
        visit.call("list_starred", new Tool.NoInput(), Skills.class).skills().contains(skill);
    return Optional.of(starButton(visit, skill, starred, PATH + SharedMarkup.query(skill)));
  }

  private static Html fact(String label, Html value) {
    return tag("li", tag("div.faint", label), value);
  }

  private static Html more(int count) {
    return count > 0 ? tag("li.faint", "and " + Units.number(count) + " more") : Html.group();
  }

  private static String address(String page, Shown skill, String file) {
    return page + SharedMarkup.query(skill.ref()) + "&path=" + Html.encode(file);
  }
}
