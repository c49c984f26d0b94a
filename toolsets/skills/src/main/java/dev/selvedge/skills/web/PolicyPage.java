package dev.selvedge.skills.web;

import static dev.selvedge.html.Html.tag;
import static java.util.Objects.requireNonNull;

import dev.selvedge.api.Tool;
import dev.selvedge.api.View.Tone;
import dev.selvedge.api.web.Notice;
import dev.selvedge.api.web.PageRequest;
import dev.selvedge.api.web.PageResponse;
import dev.selvedge.api.web.Route;
import dev.selvedge.api.web.Route.Audience;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.json.JsonShape;
import dev.selvedge.formats.text.Units;
import dev.selvedge.html.Html;
import dev.selvedge.html.Ui;
import dev.selvedge.skills.browse.BrowseSkills;
import dev.selvedge.skills.policy.PolicyEntry;
import dev.selvedge.skills.policy.Waiver;
import java.util.List;

/** Waivers, the allow and deny lists, and what is withheld as things stand. */
final class PolicyPage {
  static final String PATH = "/admin/policy";
  static final String WAIVE = "waive_findings";
  private static final int MAX_WITHHELD = 25;

  record Policy(
      List<PolicyEntry> entries,
      List<Waiver> waivers,
      long skills,
      long withheld,
      List<String> notices) {
    String summary() {
      return Units.number(withheld) + " of " + Units.count(skills, "skill") + " withheld.";
    }
  }

  private PolicyPage() {}

  static List<Route> routes() {
    return List.of(
        Route.page(PATH, Audience.ADMIN, PolicyPage::show).inMenu("Policy"),
        action("/waive", WAIVE, "skill", "reason", "rule", "expires", "sha256"),
        action("/allow", "allow_skills", "pattern", "reason"),
        action("/deny", "deny_skills", "pattern", "reason"),
        action("/revoke", "revoke_skill_policy", "entry"));
  }

  private static Route action(String path, String tool, String... fields) {
    return Route.form(
        PATH + path,
        Audience.ADMIN,
        visit -> {
          Policy policy = visit.call(tool, SharedMarkup.input(visit, fields), Policy.class);
          return visit
              .back()
              .with(
                  new Notice(
                      policy.notices().isEmpty() ? Tone.GOOD : Tone.WARNING,
                      "Done. Now " + policy.summary()));
        });
  }

  private static PageResponse show(PageRequest visit) {
    Policy policy = visit.call("show_skill_policy", new Tool.NoInput(), Policy.class);
    BrowseSkills.Output withheld =
        visit.call(
            BrowseSkills.NAME,
            Json.object().put("verdict", "withheld").put("limit", MAX_WITHHELD),
            BrowseSkills.Output.class);
    return new PageResponse.Page(
        "Policy",
        Html.group(
            Ui.heading("Policy", policy.summary()),
            Ui.card("Allow and deny lists", lists(visit, policy.entries())),
            Ui.card("Waivers", waivers(visit, policy.waivers())),
            Ui.card(
                "Withheld",
                withheld.skills().isEmpty()
                    ? Ui.empty("Nothing is withheld.")
                    : tag("ul.list", withheld.skills().stream().map(PolicyPage::withheld)),
                withheld.total() > MAX_WITHHELD
                    ? tag(
                        "p", Ui.link("/?verdict=withheld", "All " + Units.number(withheld.total())))
                    : null)));
  }

  private static Html withheld(BrowseSkills.Item skill) {
    return tag(
        "li.row",
        tag("span", SharedMarkup.linkWithSource(skill.source(), skill.skill())),
        SharedMarkup.badges(skill.verdict(), skill.standing()),
        Ui.link(ReviewPage.PATH + SharedMarkup.query(skill.ref()), "Review"));
  }

  /** {@code subject} is the fields that say what is waived. */
  static Html waiveForm(PageRequest visit, Html subject) {
    return Ui.form(
        visit,
        PATH + "/waive",
        tag(
            "div.row",
            subject,
            Ui.field("Reason", Ui.input("reason").flag("required", true)),
            Ui.field("Rule", Ui.input("rule").with("placeholder", "all")),
            Ui.field(
                "Expires", Ui.input("expires").with("placeholder", "never, 30d, 6mo or a date"))),
        tag("p", Ui.button(Tone.STRONG, "Waive")));
  }

  private static Html state(Waiver waiver) {
    return switch (requireNonNull(waiver.status())) {
      case ACTIVE ->
          Html.group(
              Ui.badge(Tone.GOOD, "in force"),
              waiver.expires() == null
                  ? " until its content changes"
                  : Html.group(" until ", Ui.time(waiver.expires())));
      case EXPIRED -> Html.group(Ui.badge(Tone.FAINT, "expired"), " ", Ui.time(waiver.expires()));
      case LAPSED -> Html.group(Ui.badge(Tone.FAINT, "lapsed"), " the skill has changed or gone");
    };
  }

  private static Html waivers(PageRequest visit, List<Waiver> waivers) {
    return Html.group(
        tag(
            "p.faint",
            "A waiver accepts findings in a skill's present content, and lapses when that content"
                + " changes. Review a withheld skill below before you waive."),
        waiveForm(
            visit,
            Ui.field(
                "Skill",
                Ui.input("skill").with("placeholder", "SOURCE@SKILL").flag("required", true))),
        Ui.table(
            List.of("Skill", "Rule", "Reason", "By", "State", "Actions"),
            waivers,
            waiver ->
                List.of(
                    waiver.skill(),
                    waiver.rule().isEmpty() ? "all" : waiver.rule(),
                    waiver.reason(),
                    waiver.author(),
                    state(waiver),
                    revoke(visit, String.valueOf(waiver.id()))),
            "There are no waivers."));
  }

  private static Html lists(PageRequest visit, List<PolicyEntry> entries) {
    return Html.group(
        tag(
            "p.faint",
            "Once anything is on the allow list, all that is not on it is withheld. To undo a deny,"
                + " revoke it. You see what a change does before it is made."),
        Ui.form(
            visit,
            PATH + "/deny",
            tag(
                "div.row",
                Ui.field(
                    "Pattern",
                    Ui.input("pattern")
                        .with("placeholder", "owner/*, or SOURCE@SKILL")
                        .flag("required", true)),
                Ui.field("Reason", Ui.input("reason"))),
            tag(
                "p.row",
                Ui.button(Tone.PLAIN, "Deny"),
                Ui.button(Tone.PLAIN, "Allow").with("formaction", PATH + "/allow"))),
        Ui.table(
            List.of("List", "Pattern", "Reason", "By", "Actions"),
            entries,
            entry ->
                List.of(
                    JsonShape.nameOf(entry.kind()),
                    tag("code", entry.pattern()),
                    entry.reason(),
                    entry.author(),
                    revoke(visit, entry.pattern())),
            "Both lists are empty."));
  }

  private static Html revoke(PageRequest visit, String entry) {
    return Ui.form(
        visit, PATH + "/revoke", Ui.hidden("entry", entry), Ui.button(Tone.PLAIN, "Revoke"));
  }
}
