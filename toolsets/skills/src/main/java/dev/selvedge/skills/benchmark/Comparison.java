package dev.selvedge.skills.benchmark;

import dev.selvedge.api.Doc;
import dev.selvedge.formats.json.JsonShape;
import dev.selvedge.formats.text.Units;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One skill against no skill, paired by task. */
record Comparison(
    @Doc("The skill, as SOURCE@SKILL") String skill,
    @Doc("Share of runs that passed the check with the skill") double passRateWith,
    @Doc("The same without any skill") double passRateWithout,
    @Doc("The first less the second") double difference,
    @Doc("Lower end of the difference's 95% interval") double low,
    @Doc("Upper end of it") double high,
    @Doc("helps or hurts if the interval leaves out zero") Conclusion conclusion,
    @Doc("Tasks that went better with the skill") int better,
    @Doc("Tasks that went worse") int worse,
    @Doc("Mean seconds that the agent took with the skill") double secondsWith,
    @Doc("The same without") double secondsWithout,
    @Doc("Runs, on either side, in which the agent failed or ran out of time") long agentFailures) {
  private static final double Z = 1.96;

  enum Conclusion {
    HELPS,
    HURTS,
    INCONCLUSIVE
  }

  /**
   * Each list holds the repeats of one task. The task is the unit, since its repeats are not
   * independent. The interval is Bonett and Price's for paired proportions: it adds one task that
   * went better and one that went worse, which keeps a handful of tasks from looking certain.
   */
  static Comparison of(String skill, List<List<Trial>> with, List<List<Trial>> without) {
    double[] gains =
        IntStream.range(0, with.size())
            .mapToDouble(i -> rate(with.get(i)) - rate(without.get(i)))
            .toArray();
    double count = gains.length + 2.0;
    double centre = Arrays.stream(gains).sum() / count;
    double spread =
        (Arrays.stream(gains).map(gain -> gain * gain).sum() + 2) / count - centre * centre;
    double margin = Z * Math.sqrt(spread / count);
    List<Trial> allWith = with.stream().flatMap(List::stream).toList();
    List<Trial> allWithout = without.stream().flatMap(List::stream).toList();
    return new Comparison(
        skill,
        rounded(rate(allWith)),
        rounded(rate(allWithout)),
        rounded(rate(allWith) - rate(allWithout)),
        rounded(Math.max(-1, centre - margin)),
        rounded(Math.min(1, centre + margin)),
        centre > margin
            ? Conclusion.HELPS
            : centre < -margin ? Conclusion.HURTS : Conclusion.INCONCLUSIVE,
        (int) Arrays.stream(gains).filter(gain -> gain > 0).count(),
        (int) Arrays.stream(gains).filter(gain -> gain < 0).count(),
        rounded(allWith.stream().mapToDouble(Trial::seconds).average().orElse(0)),
        rounded(allWithout.stream().mapToDouble(Trial::seconds).average().orElse(0)),
        Stream.concat(allWith.stream(), allWithout.stream()).filter(Trial::agentFailed).count());
  }

  String summary() {
    return String.format(
            Locale.ROOT,
            "%s: %s. Passed %.0f%% with it and %.0f%% without: %+.0f points (95%% interval %+.0f to"
                + " %+.0f). Tasks: %d better, %d worse. Mean time %.1f s against %.1f s.",
            skill,
            JsonShape.nameOf(conclusion),
            100 * passRateWith,
            100 * passRateWithout,
            100 * difference,
            100 * low,
            100 * high,
            better,
            worse,
            secondsWith,
            secondsWithout)
        + (agentFailures == 0
            ? ""
            : " The agent itself failed in "
                + Units.count(agentFailures, "run")
                + "; try its command by hand.");
  }

  private static double rate(List<Trial> trials) {
    return trials.stream().filter(Trial::passed).count() / (double) trials.size();
  }

  private static double rounded(double value) {
    return Math.round(value * 1000) / 1000.0;
  }
}
