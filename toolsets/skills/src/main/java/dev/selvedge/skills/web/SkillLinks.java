package dev.selvedge.skills.web;

import static dev.selvedge.html.Html.tag;

import dev.selvedge.api.View.Tone;
import dev.selvedge.api.web.PageRequest;
import dev.selvedge.formats.json.Json;
import dev.selvedge.html.Html;
import dev.selvedge.html.Ui;
import dev.selvedge.skills.browse.BrowseSkills;
import dev.selvedge.skills.catalog.SkillRef;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.Stream;

/** Links to the skills that a history names, some of which may have left the catalog. */
record SkillLinks(Set<SkillRef> removed) {
  private static final int PER_CALL = 500;

  static SkillLinks of(PageRequest visit, Stream<SkillRef> skills) {
    return new SkillLinks(
        skills
            .distinct()
            .gather(Gatherers.windowFixed(PER_CALL))
            .flatMap(
                some ->
                    visit
                        .call(
                            BrowseSkills.NAME,
                            Json.object().put("limit", 1).set("among", Json.tree(some)),
                            BrowseSkills.Output.class)
                        .removed()
                        .stream())
            .collect(Collectors.toSet()));
  }

  Html to(String source, String skill) {
    return removed.contains(new SkillRef(source, skill))
        ? Html.group(skill, " ", tag("span.faint", source), " ", Ui.badge(Tone.FAINT, "removed"))
        : SharedMarkup.linkWithSource(source, skill);
  }
}
