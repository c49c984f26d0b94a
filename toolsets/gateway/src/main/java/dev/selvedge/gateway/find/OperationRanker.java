package dev.selvedge.gateway.find;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Orders the index's candidates for one step of a request, by its verb and what that acts on. */
final class OperationRanker {
  // What each piece of evidence adds to the index's own score, of which the best is 1.
  private static final double MEANING = 0.5;
  private static final double REQUEST_COVERED = 1;
  private static final double SUBJECT_ASKED = 0.5;
  private static final double TITLE_ASKED = 0.15;
  private static final double VERB_SERVED = 0.5;
  private static final double UNASKED_PARENT = -0.08;

  /** Softens {@link Intent#fit}, since a verb can be misread. */
  private static final double FIT_EXPONENT = 0.6;

  /** The field that a verb sets, where no operation bears the verb's name. */
  private static final Map<String, String> FIELD_OF_VERB =
      Map.ofEntries(
          Map.entry("rename", "name title"),
          Map.entry("close", "state"),
          Map.entry("reopen", "state"),
          Map.entry("mark", "state"),
          Map.entry("enable", "enabled active"),
          Map.entry("disable", "enabled active"),
          Map.entry("activate", "enabled active"),
          Map.entry("deactivate", "enabled active"));

  /** Verbs that say only what kind of operation is wanted. */
  private static final Set<String> GENERAL =
      Set.copyOf(
          OperationTerms.stems(
              "list show get find see read view look give fetch retrieve create add make new open"
                  + " file start put leave set change edit update modify delete remove rid"));

  private final Intent.Phrase phrase;
  private final boolean mayDestroy;
  private final List<String> verb;
  private final List<String> nouns;
  private final List<String> impliedFields;

  OperationRanker(String request) {
    this.phrase = Intent.parse(request);
    this.mayDestroy = phrase.intent() == Intent.END || Intent.mentionsDestroying(request);
    // "unstar" is the DELETE of what "star" makes.
    String bare =
        phrase.intent() == Intent.END ? phrase.verb().replaceFirst("^un", "") : phrase.verb();
    this.verb =
        OperationTerms.stems(phrase.verb() + " " + bare).stream()
            .filter(stem -> !GENERAL.contains(stem))
            .toList();
    this.nouns =
        OperationTerms.stems(phrase.rest()).stream().filter(stem -> !stem.equals("new")).toList();
    this.impliedFields = OperationTerms.stems(FIELD_OF_VERB.getOrDefault(phrase.verb(), ""));
  }

  /** Words to look for beside the request's own, so that the right kind is among the candidates. */
  String keywords() {
    return phrase.intent().usualWords();
  }

  /** Each candidate's score by its route's number, as a share of the best one's. */
  Map<Integer, Double> rank(List<OperationIndex.Candidate> candidates) {

    double nearest =
        candidates.stream().mapToDouble(OperationIndex.Candidate::score).max().orElse(0);
    Map<Integer, Double> scores = new HashMap<>();
    for (OperationIndex.Candidate candidate : candidates) {
      OperationTerms terms = candidate.terms();
      double relevance =
          Math.max(0, candidate.score()) / Math.max(nearest, 1e-6)
              + MEANING * candidate.meaning()
              + REQUEST_COVERED * requestCovered(terms)
              + SUBJECT_ASKED * asked(terms.subject())
              + TITLE_ASKED * asked(terms.title())
              + VERB_SERVED * verbServed(terms)
              + UNASKED_PARENT * terms.parents().stream().filter(stem -> !has(nouns, stem)).count();
      double fit =
          isUnaskedDestruction(terms)
              ? 0
              : Math.pow(phrase.intent().fit(terms.kind()), FIT_EXPONENT);
      scores.put(candidate.number(), Math.max(0, relevance) * fit);
    }
    double best = scores.values().stream().mapToDouble(score -> score).max().orElse(0);
    scores.replaceAll((_, score) -> score / Math.max(best, 1e-6));
    return scores;
  }

  /** A DELETE that is titled with the request's own verb, such as "disable", was asked for. */
  private boolean isUnaskedDestruction(OperationTerms terms) {
    return terms.kind() == Intent.DESTROY
        && !mayDestroy
        && terms.title().stream().limit(1).noneMatch(verb::contains);
  }

  /** The share of the request's nouns that the operation names or takes. */
  private double requestCovered(OperationTerms terms) {
    return nouns.stream().mapToDouble(noun -> covered(noun, terms)).average().orElse(0);
  }

  private static double covered(String noun, OperationTerms terms) {
    if (has(terms.subject(), noun) || has(terms.title(), noun)) {
      return 1;
    }
    if (has(terms.parents(), noun)) {
      return 0.8;
    }
    double asField = terms.kind() == Intent.UPDATE ? 0.9 : 0.5;
    return terms.fields().contains(noun) ? asField : 0;
  }

  /** The share of an operation's words that the request has: the rest are things not asked for. */
  private double asked(List<String> stems) {
    return stems.stream()
        .filter(stem -> !GENERAL.contains(stem))
        .mapToDouble(stem -> has(nouns, stem) || has(verb, stem) ? 1 : 0)
        .average()
        .orElse(0);
  }

  private double verbServed(OperationTerms terms) {
    if (verb.stream().anyMatch(stem -> has(terms.subject(), stem) || has(terms.title(), stem))) {
      return 1;
    }
    return (terms.kind() == Intent.UPDATE
            && Stream.concat(verb.stream(), impliedFields.stream())
                .anyMatch(stem -> has(terms.fields(), stem)))
        ? 0.8
        : 0;
  }

  /** A stemmer leaves "assign" and "assignee" apart. */
  private static boolean has(List<String> stems, String stem) {
    return stems.stream()
        .anyMatch(
            other ->
                other.equals(stem)
                    || (Math.min(other.length(), stem.length()) >= 5
                        && Math.abs(other.length() - stem.length()) <= 2
                        && (other.startsWith(stem) || stem.startsWith(other))));
  }
}
