package dev.selvedge.skills.learning;

/** How a skill did. The last four are older names that callers may still send. */
enum Outcome {
  HELPED(2),
  HURT(-2),
  NO_DIFFERENCE(0),
  UNCLEAR(0),
  PARTLY_HELPED(1),
  LOADED_NOT_USED(0),
  WRONG_SKILL(-2),
  BROKEN(-2);

  /** Places that it moves the skill up in similar searches. */
  final int places;

  Outcome(int places) {
    this.places = places;
  }
}
