package dev.selvedge.skills.web;

import dev.selvedge.api.ToolError;
import dev.selvedge.api.View.Tone;
import dev.selvedge.api.web.PageRequest;
import dev.selvedge.audit.Verdict;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.json.JsonShape;
import dev.selvedge.html.Html;
import dev.selvedge.html.Ui;
import dev.selvedge.skills.catalog.SkillRef;
import dev.selvedge.skills.catalog.VerdictText;
import java.util.function.Supplier;
import tools.jackson.databind.node.ObjectNode;

/** What several pages show or do alike. */
final class SharedMarkup {
  private SharedMarkup() {}

  static String query(SkillRef skill) {
    return "?source=" + Html.encode(skill.source()) + "&skill=" + Html.encode(skill.skill());
  }

  static Html link(String source, String skill) {
    return Ui.link(SkillPage.PATH + query(new SkillRef(source, skill)), skill);
  }

  static Html linkWithSource(String source, String skill) {
    return Html.group(link(source, skill), " ", Html.tag("span.faint", source));
  }

  static Html badge(Verdict verdict) {
    return Ui.badge(VerdictText.span(verdict).tone(), "audit: " + JsonShape.nameOf(verdict));
  }

  /** A tool's input, from those of these fields that the visitor filled in. */
  static ObjectNode input(PageRequest visit, String... fields) {
    ObjectNode input = Json.object();
    for (String field : fields) {
      visit.given(field).ifPresent(value -> input.put(field, value));
    }
    return input;
  }

  /** What an action has to say, or else why it failed, so that the page around it still shows. */
  static Html attempt(Supplier<Html> action) {
    try {
      return action.get();
    } catch (ToolError e) {
      return Ui.notice(Tone.BAD, e.getMessage());
    }
  }
}
