package dev.selvedge.skills.learning;

/** How a skill did. */
enum Outcome {
  HELPED(2),
  HURT(-2),
  NO_DIFFERENCE(0),
  UNCLEAR(0);

  /** Places that it moves the skill up in similar searches. */
  final int places;

  Outcome(int places) {
    this.places = places;
  }
}
