package dev.selvedge.search.table;

/**
 * How a term is used in the public skills that the table learned from.
 *
 * @param rarity the logarithm of how many skills there are for each one that has it
 * @param subject how often the skills that dwell on it are named after it
 * @param headed how often the skills that have it have it in their name or description
 * @param proper how often it is written as a name
 * @param publishers how many publishers use it
 */
public record TermStatistics(
    double rarity, double subject, double headed, double proper, int publishers) {
  /** A term that the table lacks: a private name, an identifier or a misspelling. */
  public static final TermStatistics UNKNOWN = new TermStatistics(9.7, 0, 0, 0.7, 0);

  /**
   * How far it names a subject, as "ansible" and "wedding" do and "review" hardly does; up to one.
   */
  public double subjectWeight() {
    return Math.min(1, 2.5 * Math.sqrt(subject)) * Math.min(1, rarity / 5);
  }

  /** The same for a subject that is a product, a format or a standard. */
  public double productWeight() {
    return subjectWeight() * proper;
  }
}
