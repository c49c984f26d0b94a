package dev.selvedge.skills.web;

import static dev.selvedge.html.Html.tag;

import dev.selvedge.api.Tool;
import dev.selvedge.api.View.Tone;
import dev.selvedge.api.web.PageRequest;
import dev.selvedge.api.web.PageResponse;
import dev.selvedge.api.web.Route;
import dev.selvedge.api.web.Route.Audience;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.json.JsonShape;
import dev.selvedge.formats.text.Units;
import dev.selvedge.html.Html;
import dev.selvedge.html.Ui;
import dev.selvedge.skills.policy.PolicyEntry;
import dev.selvedge.skills.policy.Waiver;
import java.util.List;

/** Waivers, the allow and deny lists, and what is withheld as things stand. */
final class PolicyPage {
  static final String PATH = "/admin/policy";
  static final String WAIVE = "waive_findings";
  private static final int MAX_WITHHELD = 100;

  record Policy(List<PolicyEntry> entries, List<Waiver> waivers, long skills, long withheld) {
    String summary() {
      return Units.number(withheld) + " of " + Units.count(skills, "skill") + " withheld.";
    }
  }

  private PolicyPage() {}

  static List<Route> routes() {
    return List.of(
        Route.page(PATH, Audience.ADMIN, visit -> show(visit, Html.group())).inMenu("Policy"),
        action("/waive", WAIVE, "skill", "reason", "rule", "expires"),
        action("/allow", "allow_skills", "pattern", "reason"),
        action("/deny", "deny_skills", "pattern", "reason"),
        action("/revoke", "revoke_skill_policy", "entry"));
  }

  private static Route action(String path, String tool, String... fields) {
    return Route.form(
        PATH + path,
        Audience.ADMIN,
        visit ->
            show(
                visit,
                SharedMarkup.attempt(
                    () ->
                        Ui.notice(
                            Tone.GOOD,
                            "Done. Now "
                                + visit
                                    .call(tool, SharedMarkup.input(visit, fields), Policy.class)
                                    .summary()))));
  }

  private static PageResponse show(PageRequest visit, Html notice) {
    Policy policy = visit.call("show_skill_policy", new Tool.NoInput(), Policy.class);
    SearchPage.Listing withheld =
        visit.call(
            "list_skills",
            Json.object().put("verdict", "withheld").put("limit", MAX_WITHHELD),
            SearchPage.Listing.class);
    return new PageResponse.Page(
        "Policy",
        Html.group(
            Ui.heading("Policy", policy.summary()),
            notice,
            Ui.card("Waivers", waivers(visit, policy.waivers())),
            Ui.card("Allow and deny lists", lists(visit, policy.entries())),
            Ui.card(
                "Withheld",
                withheld.skills().isEmpty()
                    ? Ui.empty("Nothing is withheld.")
                    : tag(
                        "ul.list",
                        withheld.skills().stream()
                            .map(
                                skill ->
                                    tag(
                                        "li",
                                        SharedMarkup.linkWithSource(
                                            skill.source(), skill.skill())))),
                withheld.total() > MAX_WITHHELD
                    ? Ui.empty(
                        "`selvedge skills list --verdict withheld --limit 0` lists the rest.")
                    : null)));
  }

  private static Html waivers(PageRequest visit, List<Waiver> waivers) {
    return Html.group(
        tag(
            "p.faint",
            "A waiver accepts findings in a skill's present content, and lapses when that content"
                + " changes."),
        Ui.form(
            visit,
            PATH + "/waive",
            tag(
                "div.row",
                Ui.field(
                    "Skill",
                    Ui.input("skill")
                        .with("placeholder", "SOURCE@SKILL")
                        .with("value", visit.parameter("skill"))
                        .flag("required", true)),
                Ui.field("Reason", Ui.input("reason").flag("required", true)),
                Ui.field("Rule", Ui.input("rule").with("placeholder", "all")),
                Ui.field("Expires", Ui.input("expires").with("placeholder", "never, or 30d"))),
            tag("p", Ui.button(Tone.STRONG, "Waive"))),
        Ui.table(
            List.of("Skill", "Rule", "Reason", "By", "Expires", "Actions"),
            waivers,
            waiver ->
                List.of(
                    waiver.skill(),
                    waiver.rule().isEmpty() ? "all" : waiver.rule(),
                    waiver.reason(),
                    waiver.author(),
                    Ui.time(waiver.expires()),
                    revoke(visit, String.valueOf(waiver.id()))),
            "There are no waivers."));
  }

  private static Html lists(PageRequest visit, List<PolicyEntry> entries) {
    return Html.group(
        tag("p.faint", "Once anything is on the allow list, all that is not on it is withheld."),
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
        visit, PATH + "/revoke", Ui.hidden("entry", entry), Ui.button(Tone.FAINT, "Revoke"));
  }
}
