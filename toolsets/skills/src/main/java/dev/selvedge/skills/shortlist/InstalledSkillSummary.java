package dev.selvedge.skills.shortlist;

import dev.selvedge.api.Doc;
import dev.selvedge.api.Range;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.CredentialRedactor;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.search.text.TermTokenizer;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** All that a search knows of an installed skill, and all that a team server is sent of it. */
public record InstalledSkillSummary(
    @Doc("Its name") @Range(max = 128) String name,
    @Doc("The start of its description") @Range(max = InstalledSkillSummary.MAX_DESCRIPTION)
        String description) {
  /** The most that go with one search. */
  public static final int MAX_SENT = 40;

  static final int MAX_DESCRIPTION = 240;

  static InstalledSkillSummary of(String name, String description) {
    return new InstalledSkillSummary(
        name,
        Texts.head(CredentialRedactor.redact(ControlCodes.oneLine(description)), MAX_DESCRIPTION));
  }

  /** Those that share the most words with the task, and none that share no word. */
  static List<InstalledSkillSummary> nearest(
      List<InstalledSkillSummary> skills, String task, int limit) {
    Set<String> terms = terms(task);
    Map<InstalledSkillSummary, Double> shared = new LinkedHashMap<>();
    skills.forEach(skill -> shared.put(skill, skill.overlap(terms)));
    return shared.entrySet().stream()
        .filter(entry -> entry.getValue() > 0)
        .sorted(Map.Entry.<InstalledSkillSummary, Double>comparingByValue().reversed())
        .limit(limit)
        .map(Map.Entry::getKey)
        .toList();
  }

  /** The cosine of the two sets of words. */
  double overlap(Set<String> task) {
    Set<String> own = terms(text());
    long shared = own.stream().filter(task::contains).count();
    return shared == 0 ? 0 : shared / Math.sqrt((double) own.size() * task.size());
  }

  String text() {
    return name.replace('-', ' ') + ". " + description;
  }

  static Set<String> terms(String text) {
    return new HashSet<>(TermTokenizer.terms(TermTokenizer.of(text)));
  }
}
