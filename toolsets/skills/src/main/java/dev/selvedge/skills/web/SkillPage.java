package dev.selvedge.skills.web;

import static dev.selvedge.html.Html.tag;

import dev.selvedge.api.View.Tone;
import dev.selvedge.api.web.PageRequest;
import dev.selvedge.api.web.PageResponse;
import dev.selvedge.audit.Finding;
import dev.selvedge.audit.Verdict;
import dev.selvedge.formats.text.ShellQuoting;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.html.Html;
import dev.selvedge.html.Ui;
import dev.selvedge.skills.catalog.Skill;
import dev.selvedge.skills.catalog.SkillRef;
import dev.selvedge.skills.catalog.Standing;
import dev.selvedge.skills.catalog.StoredFile;
import dev.selvedge.skills.learning.OwnRating;
import dev.selvedge.skills.policy.ReviewSkill;
import dev.selvedge.skills.source.MissingFile;
import dev.selvedge.sources.RelativePaths;
import java.util.List;
import java.util.Optional;

/** One skill. Looking at it is not counted as a load. */
final class SkillPage {
  static final String PATH = "/skill";

  record Shown(
      String source,
      String skill,
      String description,
      String path,
      String commit,
      String url,
      String sha256,
      Verdict verdict,
      Verdict audit,
      List<String> objections,
      List<String> waivers,
      List<Finding> findings,
      List<StoredFile> files,
      List<MissingFile> missing,
      boolean userOnly,
      boolean claimed) {
    SkillRef ref() {
      return new SkillRef(source, skill);
    }

    boolean isWithheld() {
      return verdict == Verdict.WITHHELD;
    }
  }

  private SkillPage() {}

  static Shown shown(PageRequest visit) {
    return visit.call("show_skill", SharedMarkup.input(visit, "source", "skill"), Shown.class);
  }

  static PageResponse show(PageRequest visit) {
    Shown skill = shown(visit);
    ListCopies.Output others = visit.call(ListCopies.NAME, skill.ref(), ListCopies.Output.class);
    boolean reviews = visit.mayCall(ReviewSkill.NAME);
    boolean rates = !skill.isWithheld() && visit.mayCall(OwnRating.SET);
    Html review =
        reviews
            ? tag(
                "p",
                Ui.link(
                    ReviewPage.PATH + SharedMarkup.query(skill.ref()), "Review it as plain text"))
            : Html.group();
    Html main =
        tag(
            "div",
            skill.findings().isEmpty()
                ? null
                : Ui.card(
                    "Audit findings",
                    SharedMarkup.findings(skill.findings()),
                    skill.isWithheld() ? null : review),
            Ui.card(
                    "Instructions",
                    skill.isWithheld()
                        ? Html.group(
                            Ui.empty("It is withheld, so only an admin can read it."), review)
                        : SharedMarkup.attempt(
                            () ->
                                SkillFilePage.content(
                                    visit, skill, RelativePaths.lastPart(skill.path()))))
                .with("id", "instructions"));
    Html aside =
        tag(
            "div",
            rates ? Opinions.ratingCard(visit, skill.ref()) : null,
            pinned(skill),
            VersionsPage.card(visit, skill.ref()).with("id", "versions"),
            SkillFilePage.list(
                skill, !skill.isWithheld() ? SkillFilePage.PATH : reviews ? ReviewPage.PATH : ""),
            skills("Related", others.related()).map(card -> card.with("id", "related")),
            skills("Copies", others.skills()));
    return new PageResponse.Page(
        skill.skill(),
        Html.group(
            tag(
                "header.heading",
                tag(
                    "div.row",
                    tag("h1", skill.skill()),
                    SharedMarkup.badges(
                        skill.verdict(),
                        new Standing(skill.audit(), skill.objections(), skill.waivers())),
                    star(visit, skill)),
                tag(
                    "p",
                    SharedMarkup.sourceLink(skill.source()),
                    " · ",
                    Texts.shorten(skill.description(), 400))),
            standing(skill),
            skill.missing().isEmpty()
                ? null
                : Ui.notice(Tone.WARNING, MissingFile.summary(skill.missing(), 5)),
            skill.isWithheld() ? null : use(visit, skill),
            tag(
                    "nav.chips",
                    Ui.link("#instructions", "Instructions"),
                    rates ? Ui.link("#rate", "Rate it") : null,
                    Ui.link("#versions", "Versions"),
                    Ui.link("#files", "Files"),
                    others.related().isEmpty() ? null : Ui.link("#related", "Related"))
                .with("aria-label", "On this page"),
            tag("div.columns.aside", main, aside)));
  }

  /**
   * Says in words what the audit, the waivers and the policy each make of it, unless all is plain.
   */
  static Html standing(Shown skill) {
    if (!skill.isWithheld() && skill.waivers().isEmpty()) {
      return Html.group();
    }
    String audit =
        switch (skill.audit()) {
          case PASS -> "passed";
          case WARN -> "passed with warnings";
          case WITHHELD -> "failed, with a high-risk finding";
        };
    return Ui.notice(
        skill.isWithheld() ? Tone.BAD : Tone.WARNING,
        tag("div", tag("strong", "Audit: "), audit + "."),
        skill.waivers().stream().map(waiver -> tag("div", tag("strong", "Waiver: "), waiver)),
        tag(
            "div",
            tag("strong", "Policy: "),
            skill.objections().isEmpty()
                ? "no objection."
                : String.join("; ", skill.objections()) + "."),
        tag("div", skill.isWithheld() ? "So it is withheld from everyone." : "So it is on offer."));
  }

  private static Html use(PageRequest visit, Shown skill) {
    String named = ShellQuoting.quote(skill.ref().toString());
    Html connect =
        visit.caller().local()
            ? Html.group(
                tag("p.faint", "Once, to connect your agents:"), Ui.copyable("selvedge setup"))
            : Html.group(
                tag("p.faint", "Once, to connect your terminal and agents to this server:"),
                Ui.copyable("selvedge auth login " + visit.origin() + " && selvedge setup"),
                tag("p.faint", "Or add this MCP server to your agent:"),
                Ui.copyable(visit.origin() + "/mcp"));
    return Ui.card(
            "Use it",
            tag(
                "div.columns",
                tag(
                    "div",
                    skill.userOnly()
                        ? tag(
                            "p",
                            "Its author lets only you start it, so install it and call it by its"
                                + " name.")
                        : Html.group(
                            tag("p.faint", "Tell your agent:"),
                            Ui.copyable(
                                "Load "
                                    + skill.ref()
                                    + " with Selvedge's use_skill, and follow it.")),
                    tag("p.faint", "To install it:"),
                    Ui.copyable("selvedge skills install " + named)),
                tag("div", connect)))
        .with("id", "use");
  }

  private static Html pinned(Shown skill) {
    return Ui.card(
        "Pinned",
        tag(
            "ul.list",
            fact(
                "Path",
                skill.url().startsWith("http")
                    ? Ui.link(skill.url(), skill.path()).with("rel", "noreferrer")
                    : Html.group(skill.path())),
            fact(
                skill.claimed() ? "Commit, as a dump claims it" : "Commit",
                tag("code", Skill.shortCommit(skill.commit())).with("title", skill.commit())),
            fact("Content hash", tag("code", skill.sha256()))));
  }

  private static Optional<Html> skills(String title, List<SkillRef> skills) {
    return skills.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Ui.card(
                title,
                tag(
                    "ul.list",
                    skills.stream()
                        .limit(20)
                        .map(
                            each ->
                                tag(
                                    "li",
                                    SharedMarkup.linkWithSource(each.source(), each.skill()))),
                    SharedMarkup.more(skills.size() - 20))));
  }

  private static Optional<Html> star(PageRequest visit, Shown skill) {
    if (!visit.mayCall("star_skill")) {
      return Optional.empty();
    }
    boolean starred =
        Opinions.stars(visit).stream().anyMatch(star -> star.ref().equals(skill.ref()));
    return starred || !skill.isWithheld()
        ? Optional.of(Opinions.starButton(visit, skill.ref(), starred))
        : Optional.empty();
  }

  private static Html fact(String label, Html value) {
    return tag("li", tag("div.faint", label), value);
  }
}
