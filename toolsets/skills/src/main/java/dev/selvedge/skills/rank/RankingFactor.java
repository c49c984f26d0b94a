package dev.selvedge.skills.rank;

import java.util.Locale;

/** What counts towards a skill's place in the list. More of each is better. */
public enum RankingFactor {
  WORDS("the query's words anywhere in it"),
  HEADLINE("the query's words in its name and description"),
  LIKELIHOOD("how much of it is about the query's words"),
  PHRASES("phrases of the query that other candidates lack"),
  PROXIMITY("the query's words close together"),
  PASSAGE("one passage that covers the query"),
  MEANING("the meaning of its description"),
  GIST("the topic of its whole text"),
  NAME("the meaning of its name"),
  ENCODER("the meaning of its description, by the encoder that the settings name"),
  CONSENSUS("agreement with the other candidates"),

  SIBLING("words of its name that the query has and like skills lack"),

  VERSION("the version in its name", false),
  PRODUCT("is named after a product that neither task nor project shows"),
  CONTEXT("is tied to a little-known product or repository"),
  LANGUAGE("the programming language that the task names"),
  STACK("is written for this project's stack", false),
  OTHER_STACK("is written for another stack than this project's", false);

  private final String meaning;
  private final String whenShort;
  private final String whenLong;

  RankingFactor(String meaning) {
    this(meaning, true);
  }

  /** A factor that few examples show has one weight, whatever the query's length. */
  RankingFactor(String meaning, boolean byLength) {
    this.meaning = meaning;
    this.whenShort = label() + (byLength ? ".short" : "");
    this.whenLong = label() + (byLength ? ".long" : "");
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  String meaning() {
    return meaning;
  }

  /** The name of its weight in a short query. */
  public String whenShort() {
    return whenShort;
  }

  /** The name of its weight in a long one. Between the two, the weights are blended. */
  public String whenLong() {
    return whenLong;
  }
}
