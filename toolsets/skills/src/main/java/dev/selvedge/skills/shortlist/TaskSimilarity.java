package dev.selvedge.skills.shortlist;

import dev.selvedge.search.encoder.Vector;
import dev.selvedge.search.table.TermTable;

/**
 * How near a task is to a skill's name and description. It is all that can be known of an installed
 * skill, so catalog candidates are measured the same way wherever the two are compared.
 */
final class TaskSimilarity {
  /** The least closeness at which a skill is taken to fit. */
  static final double FITS = 0.35;

  private final Vector task;

  /**
   * Always by the built-in table, so that nothing about installed skills reaches a hosted encoder.
   */
  TaskSimilarity(String task) {
    this.task = TermTable.shipped().encode(task);
  }

  double to(InstalledSkillSummary skill) {
    return task.cosine(TermTable.shipped().encode(skill.name() + " " + skill.text()));
  }
}
